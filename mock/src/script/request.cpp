#include "qa/mock/request.h"

#include <algorithm>
#include <set>

#include "base/pattern.h"
#include "base/text.h"

namespace qa::mock {
namespace {

CheckedVector<std::string> TextsOf(const std::vector<Message>& messages, Role role) {
  CheckedVector<std::string> texts;
  for (const Message& message : messages) {
    if (message.role == role) texts.push_back(message.text);
  }
  return texts;
}

bool AnyStringHolds(const Json& value, std::string_view text) {
  if (value.is_string()) return value.get_ref<const std::string&>().find(text) != std::string::npos;
  if (!value.is_structured()) return false;
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (value.is_object() && member.key().find(text) != std::string::npos) return true;
    if (AnyStringHolds(*member, text)) return true;
  }
  return false;
}

}  // namespace

void to_json(Json& json, const Tool& tool) {
  json = {{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}};
  if (!tool.name_space.empty()) json["namespace"] = tool.name_space;
}

CheckedVector<std::string> Request::prompts() const { return TextsOf(messages, Role::kUser); }

CheckedVector<std::string> Request::replies() const {
  CheckedVector<std::string> texts = TextsOf(messages, Role::kAssistant);
  std::erase(texts, "");
  return texts;
}

CheckedVector<std::string> Request::tool_results() const { return TextsOf(messages, Role::kTool); }

CheckedVector<std::string> Request::tool_names() const {
  CheckedVector<std::string> names;
  names.reserve(tools.size());
  for (const Tool& tool : tools) names.push_back(tool.name);
  return names;
}

std::string Request::header(std::string_view name) const {
  const auto found = headers.find(LowerCase(name));
  return found == headers.end() ? "" : found->second;
}

bool Request::mentions(std::string_view text) const {
  const auto holds = [&](const std::string& in) { return in.find(text) != std::string::npos; };
  const auto defines = [&](const Tool& tool) {
    return holds(tool.name) || holds(tool.name_space) || holds(tool.description) ||
           AnyStringHolds(tool.parameters, text);
  };
  return holds(system) || holds(other_text) ||
         std::ranges::any_of(messages, holds, &Message::text) ||
         std::ranges::any_of(tools, defines);
}

CheckedVector<std::string> Request::captured(const std::string& pattern) const {
  const Pattern compiled(pattern);
  CheckedVector<std::string> matches;
  std::set<std::string> seen;
  for (const Message& message : messages) {
    for (const Match& match : compiled.find_all(message.text)) {
      if (seen.insert(match.value()).second) matches.push_back(match.value());
    }
  }
  return matches;
}

}  // namespace qa::mock
