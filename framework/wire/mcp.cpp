#include "qa/mcp.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/mutants.h"
#include "qa/json_rpc.h"
#include "wait/held_time.h"
#include "wire/mcp_rules.h"

namespace qa {
namespace {

constexpr int kMethodNotFound = -32601;
constexpr int kUnsupportedRevision = -32022;
// These three are the SDK's.
constexpr std::size_t kLongestMcpLine = std::size_t{10} << 20;
constexpr int kMostRetries = 10;
constexpr Duration kPauseBeforeRetry(250);
constexpr double kShortestPollMs = 10;
constexpr double kUsualPollMs = 200;
constexpr double kLongestPollMs = 5000;

McpResult ReadToolResponse(const Json& response) {
  if (!response.contains("result")) {
    return {TextAt(response, "/error/message"), true, At(response, "/error")};
  }
  McpResult result{"", At(response, "/result/isError") == true, response["result"]};
  for (const Json& part : At(result.raw, "/content")) {
    if (TextAt(part, "/type") != "text") continue;
    result.text += (result.text.empty() ? "" : "\n") + TextAt(part, "/text");
  }
  return result;
}

Duration PollInterval(const Json& task) {
  const Json& asked = At(task, "/pollInterval");
  const double milliseconds = asked.is_number() ? asked.get<double>() : kUsualPollMs;
  return Duration(static_cast<int>(std::clamp(milliseconds, kShortestPollMs, kLongestPollMs)));
}

Json ClientInfo() { return {{"name", "qa-lanes"}, {"version", "1"}}; }

// However malformed it is otherwise. The SDK takes "7" for 7.
bool IsMeantAsResponse(const Json& frame, int id) {
  const auto answers = [id](const Json& one) {
    return (At(one, "/id") == id || At(one, "/id") == std::to_string(id)) &&
           (!one.contains("method") || one.contains("result") || one.contains("error"));
  };
  return frame.is_array() ? std::any_of(frame.begin(), frame.end(), answers) : answers(frame);
}

void RefuseResponse(const Json& request, const std::string& fault) {
  if (fault.empty()) return;
  const std::string name = TextAt(request, "/params/name");
  Fail(fmt::format("the official MCP SDK refuses the response to {}{}: {}",
                   TextAt(request, "/method"), name.empty() ? "" : " " + name, fault));
}

std::string ResponseFault(const Json& request, const Json& response) {
  if (Dump(response).size() >= kLongestMcpLine) return "it is longer than 10 MiB";
  std::string fault = McpFrameFault(response);
  if (!fault.empty() || !response.contains("result")) return fault;
  return McpResultFault(request, response["result"]);
}

const Json& ResultOf(const std::string& method, const Json& response) {
  if (!response.contains("result")) {
    Fail(fmt::format("{} failed: {}", method, Excerpt(Dump(response))));
  }
  return response["result"];
}

std::size_t ListChanges(const Client& client) {
  return client.received({{"method", "notifications/tools/list_changed"}}).size();
}

}  // namespace

void to_json(Json& json, const McpResult& result) { json = result.raw; }

McpClient::McpClient(Processes& processes, Waiter& waiter, Command command, ClientOptions options)
    : McpClient(processes, waiter, std::move(command), McpRevision::kAny, std::move(options)) {}

McpClient::McpClient(Processes& processes, Waiter& waiter, Command command, McpRevision revision,
                     ClientOptions options)
    : client_(Client::Spawn(processes, waiter, std::move(command), std::move(options))),
      timeline_(&waiter.timeline()) {
  if (revision == McpRevision::kStateless || !initialize(revision)) discover();
}

// False if the stateless revision is to be tried instead.
bool McpClient::initialize(McpRevision revision) {
  const Json response = try_call("initialize", {{"protocolVersion", kMcpHandshakeRevision},
                                                {"capabilities", Json::object()},
                                                {"clientInfo", ClientInfo()}});
  const auto is_refused_with = [&](int code) { return At(response, "/error/code") == code; };
  if (revision == McpRevision::kAny &&
      (is_refused_with(kUnsupportedRevision) || is_refused_with(kMethodNotFound))) {
    return false;
  }
  server_ = ResultOf("initialize", response);
  JsonRpc(client_).notify("notifications/initialized");
  return true;
}

void McpClient::discover() {
  stateless_ = true;
  server_ = call("server/discover", {});
  server_["protocolVersion"] = kMcpStatelessRevision;
  const Json info = At(server_, "/_meta/io.modelcontextprotocol~1serverInfo");
  if (!info.is_null()) server_["serverInfo"] = info;
}

std::vector<Json> McpClient::list_tools() {
  list_changes_ = ListChanges(client_);
  std::vector<Json> tools;
  std::set<std::string> cursors;
  Json params = Json::object();
  while (true) {
    const Json page = call("tools/list", params);
    for (const Json& tool : page["tools"]) tools.push_back(tool);
    const std::string cursor = TextAt(page, "/nextCursor");
    if (cursor.empty()) break;
    if (!cursors.insert(cursor).second) Fail("tools/list repeats the cursor " + Excerpt(cursor));
    params["cursor"] = cursor;
  }
  if (!tools.empty() && At(server_, "/capabilities/tools").is_null()) {
    Fail("the server does not declare the capability \"tools\", so the official MCP SDK sees none");
  }
  tools_ = tools;
  Mistreat("the server's tools", tools);
  return tools;
}

std::vector<std::string> McpClient::tool_names() {
  std::vector<std::string> names;
  for (const Json& tool : list_tools()) names.push_back(TextAt(tool, "/name"));
  return names;
}

// Null if the server lists no such tool.
Json McpClient::tool_named(const std::string& name) {
  const auto has_name = [&](const Json& tool) { return tool["name"] == name; };
  if (ListChanges(client_) != list_changes_ || std::ranges::none_of(tools_, has_name)) list_tools();
  const auto found = std::ranges::find_if(tools_, has_name);
  return found == tools_.end() ? Json() : *found;
}

McpResult McpClient::call_tool(const std::string& name, const Json& arguments, Duration timeout) {
  const Json tool = tool_named(name);
  Json params = {{"name", name}, {"arguments", arguments.is_null() ? Json::object() : arguments}};
  const bool as_task = !stateless_ && At(tool, "/execution/taskSupport") == "required" &&
                       !At(server_, "/capabilities/tasks/requests/tools/call").is_null();
  if (as_task) params["task"] = Json::object();
  const Json asked = request("tools/call", params);
  const Json response = complete(asked, timeout);
  const Json& task = At(response, "/result/task");
  return as_task && !task.is_null() ? finish_task(tool, task, timeout)
                                    : read_output(tool, asked, response);
}

McpResult McpClient::read_output(const Json& tool, const Json& request, const Json& response) {
  std::set<std::string> unchecked;
  if (response.contains("result")) {
    RefuseResponse(request, McpOutputFault(tool, request, response["result"], &unchecked));
  }
  for (const std::string& part : unchecked) {
    timeline_->record(
        {"client:" + client_.name(), "unchecked",
         fmt::format("not applied of the outputSchema of {}: {}", TextAt(tool, "/name"), part)});
  }
  McpResult result = ReadToolResponse(response);
  if (Mutates("tool results are dropped")) return {};
  if (result.is_error && Mutates(kFailuresAreHidden)) result.is_error = false;
  return result;
}

Json McpClient::try_call(const std::string& method, const Json& params,
                         std::optional<Duration> timeout) {
  return exchange(request(method, params), timeout);
}

Json McpClient::call(const std::string& method, const Json& params,
                     std::optional<Duration> timeout) {
  return ResultOf(method, complete(request(method, params), timeout));
}

Json McpClient::request(const std::string& method, Json params) const {
  if (stateless_) {
    Json own = {{"_meta",
                 {{kMcpRevisionKey, kMcpStatelessRevision},
                  {"io.modelcontextprotocol/clientInfo", ClientInfo()},
                  {"io.modelcontextprotocol/clientCapabilities", Json::object()}}}};
    if (params.is_object()) own.update(params, /*merge_objects=*/true);
    if (params.is_object() || params.is_null()) params = std::move(own);
  }
  return {{"method", method}, {"params", std::move(params)}};
}

Json McpClient::exchange(const Json& request, std::optional<Duration> timeout) {
  const std::string method = request["method"];
  JsonRpc rpc(client_);
  const int id = rpc.request(method, request["params"]);
  const auto concerns_us = [id](const Json& frame) {
    return IsMeantAsResponse(frame, id) || JsonRpc::IsRequest(frame) || !IsJsonRpc(frame);
  };
  // A server that only pings must not keep the wait alive.
  const Clock::time_point deadline =
      UnheldNow() + Scaled(timeout.value_or(Waiter::kDefaultTimeout));
  while (true) {
    Json frame = client_.next_where({"the response to " + method, concerns_us, timeout});
    if (IsMeantAsResponse(frame, id)) {
      RefuseResponse(request, ResponseFault(request, frame));
      return frame;
    }
    if (!IsJsonRpc(frame) && !JsonRpc::IsRequest(frame)) {
      const std::string text = frame.is_string() ? frame.get<std::string>() : Dump(frame);
      Fail("the MCP server " + DescribeInvalidStdout(timeline_->redactor().text(text)));
    }
    if (const std::string fault = McpFrameFault(frame); !fault.empty()) {
      Fail(fmt::format("the official MCP SDK refuses the server's request {}: {}",
                       Excerpt(Dump(frame["method"])), fault));
    }
    if (frame["method"] == "ping") {
      rpc.respond(frame, Json::object());
    } else {
      rpc.refuse(frame, kMethodNotFound, "this client has no such method");
    }
    if (UnheldNow() >= deadline) timeout = Duration(0);
  }
}

// A stateless server may answer with a state, to be asked again with it.
Json McpClient::complete(Json request, std::optional<Duration> timeout) {
  const std::string method = request["method"];
  for (int retries = 0;; ++retries) {
    Json response = exchange(request, timeout);
    if (!stateless_ || At(response, "/result/resultType") != "input_required") return response;
    if (const Json& wanted = At(response, "/result/inputRequests");
        wanted.is_object() && !wanted.empty()) {
      Fail(fmt::format("{} asks for input, though this client declared that it can give none: {}",
                       method, Excerpt(Dump(wanted))));
    }
    if (retries == kMostRetries) {
      Fail(fmt::format("{} is not complete after {} retries, where the official MCP SDK gives up",
                       method, kMostRetries));
    }
    (void)client_.next_within(
        {"the time to ask again", [](const Json&) { return false; }, kPauseBeforeRetry});
    request["params"]["requestState"] = At(response, "/result/requestState");
  }
}

McpResult McpClient::finish_task(const Json& tool, Json task, Duration timeout) {
  const Json id = {{"taskId", task["taskId"]}};
  const Json news = {{"method", "notifications/tasks/status"}, {"params", id}};
  const Clock::time_point deadline = UnheldNow() + Scaled(timeout);
  while (At(task, "/status") == "working") {
    if (UnheldNow() >= deadline) {
      Untested(fmt::format("waited {} ms for an MCP task to end; last seen: {}",
                           Scaled(timeout).count(), Excerpt(Dump(task))));
    }
    // The notification is optional: it only cuts the pause short.
    (void)client_.next_within({"news of the task",
                               [&](const Json& frame) { return Fits(frame, news); },
                               PollInterval(task)});
    task = call("tasks/get", id, timeout);
  }
  // For a task that needs input this is where the server asks, and it answers once the task ends.
  const Json asked = request("tasks/result", id);
  McpResult result = read_output(tool, asked, exchange(asked, timeout));
  const std::string status = TextAt(task, "/status");
  result.is_error = result.is_error || status == "failed" || status == "cancelled";
  return result;
}

}  // namespace qa
