// The members of Target that turn what a scenario wants the model to do into steps of a script.
#include "target/actions.h"

#include <algorithm>
#include <atomic>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/placeholders.h"
#include "base/random.h"
#include "qa/json_pattern.h"
#include "qa/target.h"
#include "target/renamed_tool.h"

namespace qa {
namespace {

constexpr const char* kCaptureIndex = "$capture";
constexpr const char* kLoadTool = "load_tool";
constexpr const char* kToolMark = "description";
constexpr std::string_view kPreparationPrefix = "call_prep_";

enum class Purpose { kResult, kPreparation };

std::set<std::string> PlaceholdersOf(const CallSpec& call) {
  return PlaceholdersIn(
      Json::array({call.name, call.name_space, call.arguments, call.say.value_or(""), call.until}));
}

std::string EachLineAfter(char mark, std::string_view lines) {
  std::string marked;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    marked += fmt::format("{}{}\n", mark, line);
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return marked;
}

bool Offers(const mock::Request& request, const std::string& name_space, const std::string& name) {
  return std::ranges::any_of(request.tools, [&](const mock::Tool& tool) {
    const bool named =
        (tool.name == name && (name_space.empty() || tool.name_space == name_space)) ||
        tool.name == name_space + "__" + name;
    return named && (!tool.deferred || tool.loaded);
  });
}

// One use of an action by a scenario.
class ActionUse {
 public:
  ActionUse(Target target, const std::string& action, Json values, Purpose purpose)
      : target_(std::move(target)),
        routes_(&target_.spec().actions.named(action)),
        values_(values.is_object() ? std::move(values) : Json::object()),
        purpose_(purpose),
        is_mcp_(action == "mcp"),
        reads_request_(is_mcp_) {
    if (!values_.contains("unique")) values_["unique"] = RandomHex(8);
    for (const RouteSpec& route : *routes_) {
      for (const CallSpec& call : route.calls)
        check_values(action, call, &call == &route.calls.front());
    }
  }

  mock::Step step() const {
    const std::vector<CallSpec>& calls = routes_->front().calls;
    // A step that is known in advance can say what it is when it goes unused.
    if (routes_->size() == 1 && calls.size() == 1 && purpose_ == Purpose::kResult &&
        !reads_request_ && !target_.spec().actions.contains(kLoadTool))
      return reply(calls.front(), purpose_, {});
    return mock::Dialogue(
        [use = *this](const mock::Request& request, int done) -> std::optional<mock::Step> {
          if (done == 0) return use.load(request);
          if (done == 1) return use.follow(use.route_for(request));
          return std::nullopt;
        });
  }

  bool is_offered(const mock::Request& request) const { return offered_route(request) != nullptr; }

 private:
  void check_values(const std::string& action, const CallSpec& call, bool first) {
    for (const std::string& name : PlaceholdersOf(call)) {
      const bool given = values_.contains(name) && !values_[name].contains(kCaptureIndex);
      if (given || (!first && (name == "result" || name == "hunk"))) continue;
      reads_request_ = true;
      if (target_.spec().captures.contains(name) || (is_mcp_ && name == kToolMark)) continue;
      throw InputError(fmt::format("the tool \"{}\" of {} needs a value for \"{}\"", action,
                                   target_.name(), name));
    }
  }

  mock::ToolCall tool_of(const CallSpec& call, const mock::Request& request) const {
    mock::ToolCall named{.name = filled(call.name, request),
                         .name_space = filled(call.name_space, request)};
    if (!is_mcp_ || !PlaceholdersIn(call.name).contains("tool")) return named;
    const mock::Tool* renamed =
        FindRenamedTool(request, named.name_space + named.name, value_of(kToolMark, request));
    return renamed == nullptr
               ? named
               : mock::ToolCall{.name = renamed->name, .name_space = renamed->name_space};
  }

  const RouteSpec* offered_route(const mock::Request& request) const {
    const auto offered = std::ranges::find_if(*routes_, [&](const RouteSpec& route) {
      const CallSpec& first = route.calls.front();
      const mock::ToolCall named = tool_of(first, request);
      return first.say || Offers(request, named.name_space, named.name);
    });
    return offered == routes_->end() ? nullptr : &*offered;
  }

  // If the request offers none, the mock reports the first as a tool that is not offered.
  const RouteSpec& route_for(const mock::Request& request) const {
    const RouteSpec* offered = offered_route(request);
    return offered == nullptr ? routes_->front() : *offered;
  }

  // Asks for the tool of the first route, if the agent holds that back and has a call that loads
  // it.
  mock::Step load(const mock::Request& request) const {
    if (!is_offered(request) && target_.spec().actions.contains(kLoadTool)) {
      const CallSpec& wanted = routes_->front().calls.front();
      const ActionUse loading(target_, kLoadTool,
                              {{"tool", filled(wanted.name, request)},
                               {"namespace", filled(wanted.name_space, request)}},
                              Purpose::kPreparation);
      if (loading.is_offered(request)) return loading.follow(loading.route_for(request));
    }
    return mock::Dialogue([](const mock::Request&, int) { return std::nullopt; });
  }

  mock::Step follow(const RouteSpec& route) const {
    return mock::Dialogue(
        [use = *this, &route](const mock::Request& request, int done) -> std::optional<mock::Step> {
          const std::size_t next = done;
          if (next == route.calls.size()) return std::nullopt;
          if (!route.calls[next].until.empty()) return use.repeat(route.calls[next], request);
          return use.reply(route.calls[next],
                           next + 1 == route.calls.size() ? use.purpose_ : Purpose::kPreparation,
                           request);
        });
  }

  mock::Step repeat(const CallSpec& call, const mock::Request& first) const {
    return mock::Dialogue([use = *this, &call, arrived = mock::Mentions(filled(call.until, first))](
                              const mock::Request& request, int) -> std::optional<mock::Step> {
      if (arrived(request)) return std::nullopt;
      return use.reply(call, Purpose::kPreparation, request);
    });
  }

  mock::Step reply(const CallSpec& call, Purpose purpose, const mock::Request& request) const {
    static std::atomic<int> preparations = 0;
    if (call.say) return mock::Say(filled(*call.say, request));
    mock::ToolCall made = tool_of(call, request);
    made.arguments = filled(call.arguments, request);
    if (purpose == Purpose::kPreparation)
      made.id = fmt::format("{}{}", kPreparationPrefix, ++preparations);
    return mock::Call(made);
  }

  Json filled(const Json& part, const mock::Request& request) const {
    Json values = Json::object();
    for (const std::string& name : PlaceholdersIn(part)) values[name] = value_of(name, request);
    return Expand(part, values);
  }

  Json value_of(const std::string& name, const mock::Request& request) const {
    if (values_.contains(name)) {
      const Json& given = values_.at(name);
      return given.contains(kCaptureIndex) ? Json(capture(name, given.at(kCaptureIndex), request))
                                           : given;
    }
    if (is_mcp_ && name == kToolMark)
      return target_.mark_of_tool(TextAt(values_, "/server"), TextAt(values_, "/tool"));
    if (target_.spec().captures.contains(name)) return capture(name, -1, request);
    const std::string result = prepared(request);
    return name == "hunk" ? Hunk(result, TextAt(values_, "/old"), TextAt(values_, "/new")) : result;
  }

  std::string prepared(const mock::Request& request) const {
    std::map<std::string, std::string> tool_of;
    const mock::Message* newest = nullptr;
    for (const mock::Message& message : request.messages) {
      for (const mock::ToolCall& call : message.calls) tool_of[call.id] = call.name;
      if (message.role == mock::Role::kTool) newest = &message;
    }
    if (newest == nullptr)
      throw mock::UnexpectedRequest("the request holds no result of the action's earlier call");
    return ResultText(target_.spec(), tool_of[newest->call_id], newest->text);
  }

  std::string capture(const std::string& name, int index, const mock::Request& request) const {
    const std::vector<std::string> matches = target_.captured(name, request);
    const int count = static_cast<int>(matches.size());
    const int position = index < 0 ? count + index : index;
    if (position >= 0 && position < count) return matches.at(position);
    const std::vector<std::string> results = request.tool_results();
    throw mock::UnexpectedRequest(
        fmt::format("the request holds {} matches of the capture \"{}\", so none at {}; its last "
                    "tool result: {}",
                    count, name, index, results.empty() ? "none" : Excerpt(results.back())));
  }

  Target target_;  // Owns the routes.
  const ActionSpec* routes_;
  Json values_;
  Purpose purpose_;
  bool is_mcp_;
  bool reads_request_;
};

}  // namespace

bool IsPreparation(const std::string& call_id) { return call_id.starts_with(kPreparationPrefix); }

std::string ResultText(const TargetSpec& spec, const std::string& tool, const std::string& result) {
  for (const auto& [name, routes] : spec.actions) {
    for (const RouteSpec& route : routes) {
      // A name with a placeholder stands for any tool.
      const std::string& its_tool = route.calls.back().name;
      if (route.result.empty() || (its_tool != tool && PlaceholdersIn(its_tool).empty())) continue;
      if (const std::optional<Match> match = Pattern(route.result).find(result))
        return match->value();
    }
  }
  return result;
}

std::string Hunk(const std::string& file, const std::string& old_text,
                 const std::string& new_text) {
  const std::size_t at = file.find(old_text);
  // The agent is then given a hunk that it must refuse.
  if (at == std::string::npos) return EachLineAfter('-', old_text) + EachLineAfter('+', new_text);
  const std::string before = file.substr(0, at);
  const std::string head = before.substr(before.rfind('\n') + 1);
  const std::string after = file.substr(at + old_text.size());
  const std::string tail = after.substr(0, std::min(after.find('\n'), after.size()) + 1);
  return EachLineAfter('-', head + old_text + tail) + EachLineAfter('+', head + new_text + tail);
}

Json Captured(int index) { return {{kCaptureIndex, index}}; }

mock::Step Target::call(const std::string& action, const Json& values) const {
  Json used = values;
  if (change_command_ && At(values, "/command").is_string())
    used["command"] = change_command_(values.at("command"));
  return ActionUse(*this, action, used, Purpose::kResult).step();
}

std::string Target::tool_name(const std::string& action) const {
  return spec().actions.named(action).front().calls.back().name;
}

mock::Step Target::shell(const std::string& command) const {
  return call("shell", {{"command", command}});
}
mock::Step Target::read(const std::string& path) const { return call("read", {{"path", path}}); }

mock::Step Target::write(const std::string& path, const std::string& text) const {
  return call("write", {{"path", path}, {"text", text}});
}

mock::Step Target::edit(const std::string& path, const std::string& old_text,
                        const std::string& new_text) const {
  return call("edit", {{"path", path}, {"old", old_text}, {"new", new_text}});
}

mock::Step Target::mcp(const std::string& server, const std::string& tool,
                       const Json& arguments) const {
  return call("mcp", {{"server", server}, {"tool", tool}, {"arguments", arguments}});
}

Steps Target::delegate(const std::string& task) const { return delegate_all({task}); }

Steps Target::delegate_all(const std::vector<std::string>& tasks) const {
  const bool collects = spec().actions.contains("collect");
  Steps starts;
  Steps collections;
  int from_end = -static_cast<int>(tasks.size());
  for (const std::string& task : tasks) {
    starts.push_back(ActionUse(*this, "delegate", {{"task", task}},
                               collects ? Purpose::kPreparation : Purpose::kResult)
                         .step());
    if (collects) collections.push_back(call("collect", {{"child", Captured(from_end++)}}));
  }
  if (!collects) return {mock::Batch(starts)};
  return {mock::Batch(starts), mock::Batch(collections)};
}

mock::Step Target::answer(const std::string& text) const {
  return spec().actions.contains("child_answer") ? call("child_answer", {{"text", text}})
                                                 : mock::Say(text);
}

}  // namespace qa
