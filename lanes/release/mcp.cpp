// The candidate's MCP server.
#include "qa/mcp.h"

#include "candidates.h"

namespace qa {
namespace {

using namespace testing;

constexpr std::chrono::seconds kScanTime(120);

McpClient Serve(const Installed& lens) {
  return {Scenario::processes(),
          Scenario::waiter(),
          {{"node", lens.folder / "dist/mcp/server.js"}, "mcp-server"}};
}

QA_SCENARIO(Release, McpToolsAreListed, .row = "mcp-tools", .needs = {"package"}) {
  QA_WITNESS("the tools", Serve(InstallLens()).tool_names(),
             Contains(StartsWith("pilens_")).Times(Ge(17)));
}

QA_SCENARIO(Release, FullDiagnosticsFindADebugger, .row = "mcp-diagnostics", .needs = {"package"}) {
  sandbox().write("greet.ts", kDebuggerOnLineTwo);

  const McpResult result =
      Serve(InstallLens())
          .call_tool("pilens_diagnostics", {{"mode", "full"}, {"refreshRunners", "cheap"}},
                     kScanTime);

  QA_WITNESS("it is on line 2", result.text, ContainsRegex("L2[^0-9][^\n]*ebugger"));
}

QA_SCENARIO(Release, AnalyzeGivesTheRightLine, .row = "mcp-analyze-line", .needs = {"package"}) {
  sandbox().write("greet.ts", kDebuggerOnLineTwo);

  const McpResult result =
      Serve(InstallLens()).call_tool("pilens_analyze", {{"file", "greet.ts"}}, kScanTime);

  QA_WITNESS("it finds the debugger", result.text, HasSubstr("ebugger"));
  QA_WITNESS("it is on line 2", result.text, ContainsRegex("\"line\": ?2[^0-9]"));
}

QA_SCENARIO(Release, TurnEndRunsOverTheFile, .row = "mcp-turn-end", .needs = {"package"}) {
  sandbox().write("greet.ts", kCleanSource);

  const McpResult result =
      Serve(InstallLens()).call_tool("pilens_turn_end", {{"files", {"greet.ts"}}}, kScanTime);

  QA_WITNESS("it ran over one file", result.text, HasSubstr("Turn-end over 1 file(s)"));
}

QA_SCENARIO(Release, LspFindsTheDefinition, .row = "mcp-lsp-navigation", .needs = {"package"}) {
  const std::filesystem::path server = PinnedPackages("tools") / "node_modules/.bin";
  const Installed lens = InstallLens();
  sandbox().set("PATH", sandbox().environment().at("PATH") + ":" + server.string());
  sandbox().write("tsconfig.json", "{}");
  sandbox().write("main.ts", "greet();\n" + std::string(40, '\n') + kCleanSource);

  const McpResult result = Serve(lens).call_tool(
      "pilens_lsp_navigation",
      {{"operation", "definition"}, {"path", "main.ts"}, {"line", 1}, {"character", 2}}, kScanTime);

  QA_WITNESS("it leads to the function's name", result.text,
             HasSubstr(R"("start":{"line":41,"character":16})"));
}

}  // namespace
}  // namespace qa
