// An MCP server that an agent was given, with all that passed between the two.
//
//   McpServer& notes = agent().load_mcp_server("notes", {"node", "/path/to/server.js"});
//   mock().conversation("main").then(target().mcp("notes", "add-note")).then(Say("done"));
//   agent().run("take a note");
//   QA_WITNESS("the call arrived", notes.calls(), ElementsAre(Field(&McpCall::tool, "add-note")));
//
// Its frames and its stderr are in the timeline's row "mcp:<name>". If it never connects, the
// scenario is FAIL. Owned by the Agent. Test thread only.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "qa/sandbox.h"

namespace qa {

struct McpServerOptions {
  Variables environment;  // For the server alone.
  // For streamable HTTP, such as "http://127.0.0.1:${port}/mcp". The scenario then starts the
  // server, and ${port} is a free one, also in the command and the environment.
  std::string url;
  std::filesystem::path directory;  // Where it starts. Default: where the agent starts it.
};

// One call of a tool, by the server's own name for it.
struct McpCall {
  std::string tool;
  Json arguments;
  Json result;  // Or the error object. Null until the server has answered.
};

void to_json(Json& json, const McpCall& call);
void PrintTo(const McpCall& call, std::ostream* out);

class McpServer {
 public:
  virtual ~McpServer() = default;

  // How often it was started, and how many of those processes have not ended.
  virtual int starts() const = 0;
  virtual int running() const = 0;
  // As it listed them to the agent. A scenario that asks before it did, does not pass.
  virtual std::vector<Json> tools() const = 0;
  virtual std::vector<McpCall> calls() const = 0;
  // The last MiB.
  virtual std::string standard_error() const = 0;
};

}  // namespace qa
