// What C++ scenarios get of watched servers, hooks and snapshots.
#include <cstdlib>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Loaded, AServerAndTwoHooks, .needs = {"mcp_server", "hook"}) {
  const std::string word = token("word");
  const std::string script = std::filesystem::path(__FILE__).parent_path() / "awkward-server.mjs";
  const McpServer& server =
      agent().load_mcp_server("my-server", {"node", script}, {{{"OWN_WORD", word}}});
  const Hook& first = agent().load_hook(HookEvent::kPrompt, {"sh", "-c", "cat > /dev/null"});
  const Hook& second = agent().load_hook(HookEvent::kPrompt,
                                         {"sh", "-c", "cat > /dev/null; echo noted >&2; exit 1"});
  auto& model =
      mock().conversation("main").then(target().mcp("my-server", "secret")).then(Say("done"));

  agent().run("go");

  QA_WITNESS("the model got the server's variable", agent().results(model),
             ElementsAre(Field(&ActionResult::text, HasSubstr(word))));
  QA_WITNESS("the call is on record", server.calls(), ElementsAre(Field(&McpCall::tool, "secret")));
  QA_WITNESS("and so are the tools", server.tools(), SizeIs(9));
  QA_WITNESS_WITHIN("the server ends with the agent", std::chrono::seconds(3), server.running(),
                    Eq(0));
  QA_WITNESS("the first hook ran", first.runs(),
             ElementsAre(Field(&HookRun::exit, Optional(Exit{0}))));
  QA_WITNESS("the second too", second.runs(),
             ElementsAre(FieldsAre(HasSubstr("go"), "", "noted\n", Optional(Exit{1}))));
}

QA_SCENARIO(Loaded, AStoredSnapshot, .runs = Runs::kWithoutTarget) {
  const char* more = std::getenv("TEST_MORE");
  QA_WITNESS_SNAPSHOT("any value", Json({{"in", sandbox().project()},
                                         {"word", token("word")},
                                         {"more", more == nullptr ? "" : more}}));
}

// TEST_CHECK selects a check that would pass on nothing.
QA_SCENARIO(Loaded, NegativeChecks, .needs = {"shell"}) {
  const char* variable = std::getenv("TEST_CHECK");
  const std::string check = variable == nullptr ? "" : variable;
  auto& model =
      mock().conversation("main").then(target().shell("no-such-program")).then(Say("done"));

  agent().run("go");

  const ActionResult result = agent().results(model).at(0);
  if (check == "raw") {
    QA_WITNESS("no result has the secret", model.tool_results(), Each(Not(HasSubstr("secret"))));
  } else {
    QA_WITNESS("the result lacks the secret", result.text, Not(HasSubstr("secret")));
  }
  if (check.empty()) QA_WITNESS("the call failed", result.failed(), IsTrue());
  if (check == "path") QA_WITNESS("no file was made", sandbox().exists("~/made"), IsFalse());
}

}  // namespace
}  // namespace qa
