// What the model does: the lists under "model".
#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"
#include "yaml/reading.h"

namespace qa::yaml {
namespace {

Json TextsOf(const Node& map, const std::string& definition, Reading& reading) {
  Json values = Json::object();
  map.members(NamesIn(definition));
  for (const std::string& key : NamesIn(definition)) values[key] = reading.text(map.at(key));
  return values;
}

Json ObjectAt(const Node& map, const std::string& key, Reading& reading) {
  const Node* given = map.find(key);
  if (given == nullptr) return Json::object();
  given->members();
  return reading.json(*given);
}

Json McpValues(const Node& call, Reading& reading) {
  call.members(NamesIn("mcp_call"));
  const Loaded& loaded = reading.scenario.setup.loaded;
  std::vector<std::string> servers(loaded.servers.size());
  std::ranges::transform(loaded.servers, servers.begin(), &ServerSetup::name);
  const Node& server = call.at("server");
  // A plugin or an extension may bring servers of its own.
  const bool all_known =
      std::ranges::all_of(loaded.paths, [](const auto& path) { return path.first == "skill"; });
  if (all_known && std::ranges::count(servers, server.text()) == 0) {
    server.refuse(fmt::format("there is no server {} under \"mcp\"{}", Dump(server.text()),
                              DidYouMean(server.text(), servers)));
  }
  return {{"server", server.text()},
          {"tool", reading.some_text(call.at("tool"))},
          {"arguments", ObjectAt(call, "arguments", reading)}};
}

ModelStep ReadDelegation(const Node& body, Reading& reading) {
  body.members(NamesIn("delegate"));
  reading.need("delegate");
  const Node* name = body.find("name");
  ModelStep step{"delegate", name == nullptr ? "child" : name->text(),
                 reading.some_text(body.at("task"))};
  step.childs_model = ReadSteps(body.at("model"), reading);
  return step;
}

ModelStep ReadNamedAction(const Node& body, Reading& reading) {
  body.members(NamesIn("action"));
  ModelStep step{"action", body.at("name").text(), ObjectAt(body, "values", reading)};
  for (const std::string& wanted : reading.need_supply("tools", body.at("name"), step.name)
                                       .value_or(std::vector<std::string>())) {
    if (!step.values.contains(wanted))
      body.refuse(fmt::format("the action {} needs the value {}", step.name, Dump(wanted)));
  }
  return step;
}

ModelStep ReadBody(const Node& body, Reading& reading) {
  const std::string& kind = body.key;
  if (kind == "say") return {kind, "", reading.some_text(body)};
  if (kind == "delegate") return ReadDelegation(body, reading);
  if (kind == "action") return ReadNamedAction(body, reading);
  if (kind == "call") {
    body.members(NamesIn("call"));
    return {kind, reading.some_text(body.at("tool")), ObjectAt(body, "arguments", reading)};
  }
  if (kind == "error") {
    body.members(NamesIn("error"));
    return {kind,
            "",
            {{"status", body.at("status").number(400, 599)},
             {"message", reading.text(body.at("message"))}}};
  }
  reading.need_supply("tools", body, kind);
  if (kind == "mcp") return {"action", kind, McpValues(body, reading)};
  if (kind == "shell") return {"action", kind, {{"command", reading.some_text(body)}}};
  return {"action", kind, TextsOf(body, kind, reading)};
}

// Whether something may wake the agent after the model has ended its turn.
bool MayGoOn(const ScenarioSpec& scenario) {
  const auto is_plain = [](const std::string& need) {
    return std::ranges::count(
               SplitList("shell read write edit skill mcp_server mcp_http_server resume"), need) >
           0;
  };
  return !std::ranges::all_of(scenario.options.needs, is_plain);
}

Fault ReadFault(const Node& fault) {
  const std::vector<std::string> names = NamesIn("fault");  // In the order of the enum.
  return static_cast<Fault>(std::ranges::find(names, fault.word(names)) - names.begin());
}

}  // namespace

std::vector<ModelStep> ReadSteps(const Node& list, Reading& reading) {
  std::vector<std::string> kinds = NamesIn("step");
  std::erase(kinds, "fault");
  std::vector<ModelStep> steps;
  for (const Node& item : list.items()) {
    item.members(NamesIn("step"));
    if (!steps.empty() && steps.back().kind == "say" && !steps.back().fault &&
        !MayGoOn(reading.scenario)) {
      item.refuse(R"(the "say" above ends the turn, so no step can follow it; see "turns")");
    }
    ModelStep& step = steps.emplace_back(ReadBody(KindOf(item, kinds, "a step"), reading));
    if (const Node* fault = item.find("fault")) step.fault = ReadFault(*fault);
  }
  if (steps.empty()) list.refuse("the model needs at least one step");
  if (steps.back().has_result())
    list.items().back().refuse(
        R"(the model is asked again after this step, so end the list with a "say")");
  return steps;
}

}  // namespace qa::yaml
