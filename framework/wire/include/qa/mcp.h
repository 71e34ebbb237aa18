// A client of a Model Context Protocol server on stdio.
//
//   McpClient mcp(processes, waiter, {.arguments = {"node", "server.js"}});
//   const McpResult result = mcp.call_tool("lint", {{"file", "a.js"}});
//
// A response that the official SDK would refuse ends the scenario as FAIL, with the reason. While
// it waits, the client answers the server's pings and refuses its other requests. Waits end as
// Client::next() does. Use it on the test's thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "qa/client.h"

namespace qa {

struct McpResult {
  std::string text;       // The text parts, one to a line; or the message of a protocol error.
  bool is_error = false;  // The tool failed, its task did not complete, or the call was refused.
  Json raw;               // The result, or the error object.
};
void to_json(Json& json, const McpResult& result);

enum class McpRevision {
  kAny,        // The handshake, unless the server answers that it is stateless only.
  kHandshake,  // 2025-11-25 or an earlier one, opened with "initialize".
  kStateless,  // 2026-07-28, opened with "server/discover".
};

class McpClient {
 public:
  // Starts the server and opens the session. A refusal ends the scenario as FAIL.
  McpClient(Processes& processes, Waiter& waiter, Command command,
            ClientOptions options = {.name = "mcp"});
  McpClient(Processes& processes, Waiter& waiter, Command command, McpRevision revision,
            ClientOptions options = {.name = "mcp"});

  // What the server said of itself: protocolVersion, capabilities and serverInfo, which a stateless
  // server may leave out.
  const Json& server() const { return server_; }
  // The tools of all pages.
  std::vector<Json> list_tools();
  std::vector<std::string> tool_names();
  // A tool that requires it is called as a task, which is polled until it has ended. `timeout`
  // bounds each response, and the polling as a whole. The result must fit the tool's outputSchema.
  McpResult call_tool(const std::string& name, const Json& arguments = Json::object(),
                      Duration timeout = Waiter::kDefaultTimeout);
  // The whole response to any other request, such as "resources/list".
  Json try_call(const std::string& method, const Json& params = {},
                std::optional<Duration> timeout = {});

  Client& client() { return client_; }

 private:
  Json request(const std::string& method, Json params) const;
  Json exchange(const Json& request, std::optional<Duration> timeout);
  Json complete(Json request, std::optional<Duration> timeout);
  Json call(const std::string& method, const Json& params, std::optional<Duration> timeout = {});
  bool initialize(McpRevision revision);
  void discover();
  Json tool_named(const std::string& name);
  McpResult read_output(const Json& tool, const Json& request, const Json& response);
  McpResult finish_task(const Json& tool, Json task, Duration timeout);

  Client client_;
  Timeline* timeline_;
  Json server_;
  bool stateless_ = false;
  std::vector<Json> tools_;       // As last listed,
  std::size_t list_changes_ = 0;  // after the server had announced this many changes.
};

}  // namespace qa
