#include "provider/checks.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.h"
#include "base/validator.h"
#include "dialect/content.h"
#include "qa/json_pattern.h"
#include "rules/breaches.h"

namespace qa::mock {
namespace {

std::string ListTools(const std::vector<Tool>& tools) {
  std::vector<std::string> names;
  names.reserve(tools.size());
  for (const Tool& tool : tools) names.push_back(FullName(tool.name_space, tool.name));
  return Excerpt(Listed(names), 1000);
}

// The provider's own tools come with no schema, as their arguments have a fixed form.
const Json& SchemaOf(const Tool& tool) {
  static const Json kBuiltIn = Json::parse(R"({
    "custom": {"type": "string"},
    "shell": {"type": "object", "required": ["commands"], "properties": {"commands": {"type": "array"}}},
    "local_shell": {"type": "object", "required": ["command"], "properties": {"command": {"type": "array"}}},
    "apply_patch": {"type": "object", "required": ["type", "path"],
                    "properties": {"type": {"enum": ["create_file", "update_file", "delete_file"]}}}})");
  if (tool.kind == ToolKind::kCustom) return kBuiltIn["custom"];
  return tool.kind != ToolKind::kFunction && kBuiltIn.contains(tool.name) ? kBuiltIn[tool.name]
                                                                          : tool.parameters;
}

// The agent has to send the id back, and would be blamed for it.
bool IsImpossibleId(const std::string& id, const Request& request) {
  constexpr std::size_t kLongestForResponses = 64;
  if (request.dialect == Dialect::kOpenAiResponses) return id.size() > kLongestForResponses;
  if (request.dialect != Dialect::kAnthropic || id.empty()) return false;
  return !IsWord(id) || std::ranges::count(request.messages, id, &Message::call_id) > 0;
}

void CheckCall(const ToolCall& call, const Request& request, ReplyCheck& check) {
  constexpr std::size_t kMostSteps = 300'000;
  const std::string name = FullName(call.name_space, call.name);
  const auto refuse = [&](Violation::Kind kind, const std::string& cause) {
    check.violations.push_back({kind, fmt::format("the script calls {}{}", name, cause)});
  };
  const Tool* tool = OfferedTool(request.tools, call);
  const ToolChoice& choice = request.tool_choice;
  if (tool == nullptr) {
    return refuse(Violation::Kind::kUnofferedTool,
                  ", which the request does not offer; it offers: " + ListTools(request.tools));
  }
  if (choice.mode == ToolChoice::Mode::kNone ||
      (!choice.names.empty() && std::ranges::count(choice.names, call.name) == 0)) {
    return refuse(Violation::Kind::kUnofferedTool,
                  ", but the request's tool choice allows only: " +
                      Listed(choice.mode == ToolChoice::Mode::kNone ? CheckedVector<std::string>()
                                                                    : choice.names));
  }
  if (tool->kind == ToolKind::kHosted) {
    return refuse(Violation::Kind::kImpossibleReply, ", which the provider runs by itself");
  }
  if (IsImpossibleId(call.id, request)) {
    return refuse(
        Violation::Kind::kImpossibleReply,
        fmt::format(" with the id {}, which the provider would not take back", Quoted(call.id)));
  }
  if (SchemaOf(*tool).is_null()) return;
  const Validation found = Validate(SchemaOf(*tool), call.arguments, kMostSteps);
  if (!found.skipped.empty()) {
    check.gaps.push_back(fmt::format("of the schema of {}, this could not be applied: {}", name,
                                     fmt::join(found.skipped, "; ")));
  }
  if (found.misfit.empty()) return;
  refuse(Violation::Kind::kInvalidArguments,
         fmt::format(" with {}, which does not fit the tool's schema {}",
                     Excerpt(Dump(call.arguments)), found.misfit));
}

bool NamesNull(const Json& schema) {
  const auto is_null = [](const Json& type) {
    return type == "null" || At(type, "/type") == "null";
  };
  return std::ranges::any_of(At(schema, "/type"), is_null) ||
         std::ranges::any_of(At(schema, "/anyOf"), is_null);
}

void AddNulls(const Json& schema, Json& value) {
  if (value.is_array()) {
    for (Json& element : value) AddNulls(At(schema, "/items"), element);
  }
  if (!value.is_object()) return;
  const Json& required = At(schema, "/required");
  for (const auto& property : At(schema, "/properties").items()) {
    if (value.contains(property.key())) {
      AddNulls(property.value(), value[property.key()]);
    } else if (NamesNull(property.value()) &&
               std::ranges::count(required, Json(property.key())) > 0) {
      value[property.key()] = nullptr;
    }
  }
}

}  // namespace

void SendNullForWhatIsLeftOut(Reply& reply, const Request& request) {
  for (ToolCall& call : reply.calls) {
    if (const Tool* tool = OfferedTool(request.tools, call))
      AddNulls(tool->parameters, call.arguments);
  }
}

ReplyCheck CheckReply(const Step::Data& step, const Request& request) {
  ReplyCheck check;
  for (const ToolCall& call : step.reply.calls) CheckCall(call, request, check);
  const bool says_only =
      step.reply.calls.empty() && !step.failure && !step.relay && !step.reply.finish;
  if (says_only && request.tool_choice.mode == ToolChoice::Mode::kRequired) {
    check.violations.push_back(
        {Violation::Kind::kImpossibleReply,
         fmt::format("the request's tool choice demands a call, and the script makes none: {}",
                     Describe(step))});
  }
  return check;
}

}  // namespace qa::mock
