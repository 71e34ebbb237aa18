// A stand-in MCP server. With the first argument "refuse" it refuses to initialize, with "loop" its
// list of tools never ends, and with "stateless" it speaks only the 2026-07-28 revision. The second
// argument has a merge patch for the responses to each method.
#include <iostream>

#include "qa/mock/json.h"

namespace {

using qa::Json;

void Emit(const Json& frame) { std::cout << frame << std::endl; }

Json Result(const Json& result) { return {{"result", result}}; }
Json Error(const std::string& message, int code = -1) {
  return {{"error", {{"code", code}, {"message", message}}}};
}
Json Tool(const std::string& name) {
  return {{"name", name}, {"inputSchema", {{"type", "object"}}}};
}
Json Text(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

Json Ask(const std::string& method) {
  Emit({{"jsonrpc", "2.0"}, {"id", "mine"}, {"method", method}});
  std::string line;
  std::getline(std::cin, line);
  return Text(line);
}

struct Server {
  std::string mode;
  bool initialized = false;
  std::string task_ending;
  int polls = 0;
  bool changed = false;

  Json task() const {
    return {{"taskId", "t1"},      {"status", polls < 3 ? "working" : task_ending},
            {"pollInterval", 1},   {"ttl", nullptr},
            {"createdAt", "then"}, {"lastUpdatedAt", "now"}};
  }

  Json list(const Json& params) const {
    if (params.contains("cursor") && mode != "loop") {
      Json slow = Tool("slow");
      slow["execution"] = {{"taskSupport", "required"}};
      return {{"tools", {slow}}};
    }
    Json greet = Tool("greet");
    if (changed) greet["outputSchema"] = {{"type", "object"}};
    return {{"tools", {greet}}, {"nextCursor", "second"}};
  }

  Json call(const Json& params) {
    const Json& name = params["name"];
    if (name == "greet") {
      const Json image = {{"type", "image"}, {"data", "AA=="}, {"mimeType", "image/png"}};
      return Result({{"content", {Text("hello"), image, Text(params["arguments"]["who"])}}});
    }
    if (name == "broken") return Result({{"content", {Text("it broke")}}, {"isError", true}});
    if (name == "curious") return Result({{"content", {Ask("ping"), Ask("roots/list")}}});
    if (name == "huge") return Result({{"content", {Text(std::string(10 << 20, 'x'))}}});
    if (name == "mumbler") Emit({{"id", "mine"}, {"method", "ping"}});
    if (name == "change") {
      changed = true;
      Emit({{"jsonrpc", "2.0"}, {"method", "notifications/tools/list_changed"}});
    }
    while (name == "pinger" && std::cin) Ask("ping");
    if (name != "slow" || !params.contains("task")) return Error("no such tool");
    task_ending = params["arguments"]["ending"];
    return Result({{"task", task()}});
  }

  Json answer_stateless(const std::string& method, const Json& params) {
    const Json meta = params.value("_meta", Json::object());
    if (meta.value("io.modelcontextprotocol/protocolVersion", "") != "2026-07-28" ||
        !meta.contains("io.modelcontextprotocol/clientCapabilities")) {
      return Error("stateless only", -32022);
    }
    Json result = {{"resultType", "complete"}, {"ttlMs", 0}, {"cacheScope", "private"}};
    if (method == "server/discover") {
      result.update(
          Json::parse(R"({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}},
          "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "stand-in", "version": "1"}}})"));
    } else if (method == "tools/list") {
      result.update(list(params));
    } else if (params.contains("requestState")) {
      result["content"] = {Text(params["requestState"])};
    } else {
      result = {{"resultType", "input_required"}, {"requestState", "half done"}};
    }
    return Result(result);
  }

  Json answer(const std::string& method, const Json& params) {
    if (mode == "stateless") return answer_stateless(method, params);
    if (method == "initialize" && mode != "refuse") {
      return Result(Json::parse(R"({"protocolVersion": "2025-06-18",
          "serverInfo": {"name": "stand-in", "version": "1"},
          "capabilities": {"tools": {}, "tasks": {"requests": {"tools": {"call": {}}}}}})"));
    }
    if (!initialized) return Error("not initialized");
    if (method == "tools/list") return Result(list(params));
    if (method == "tools/call") return call(params);
    if (method == "tasks/get") {
      ++polls;
      return Result(task());
    }
    return Result({{"content", {Text("after " + std::to_string(polls) + " polls")}}});
  }
};

}  // namespace

int main(int argc, char** argv) {
  Server server{argc > 1 ? argv[1] : ""};
  const Json patches = Json::parse(argc > 2 ? argv[2] : "{}");
  if (server.mode.starts_with("log:")) std::cout << server.mode.substr(4) << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    const Json frame = Json::parse(line);
    if (frame.at("jsonrpc") != "2.0") return 1;
    if (frame["method"] == "notifications/initialized") server.initialized = true;
    if (!frame.contains("id")) continue;
    Json reply = server.answer(frame["method"], frame.value("params", Json::object()));
    reply["id"] = frame["id"];
    reply["jsonrpc"] = "2.0";
    const Json patch = patches.value(frame["method"].get<std::string>(), Json::object());
    reply.merge_patch(patch);
    Emit(reply);
  }
}
