// The members of Target that read a model request in the same way for every agent.
#include "base/pattern.h"
#include "base/text.h"
#include "qa/json_pattern.h"
#include "qa/target.h"
#include "target/vocabulary.h"

namespace qa {
namespace {

void AddOwnWords(const mock::Message& message, const std::vector<Pattern>& injected,
                 std::vector<std::string>& said) {
  for (std::string part :
       message.parts.empty() ? CheckedVector<std::string>{message.text} : message.parts) {
    for (const Pattern& pattern : injected)
      part = pattern.replace_all(part, [](const Match&) { return ""; });
    if (!Trimmed(part).empty()) said.emplace_back(Trimmed(part));
  }
}

}  // namespace

CheckedVector<std::string> Target::captured(const std::string& capture,
                                            const mock::Request& request) const {
  return request.captured(spec().captures.named(capture));
}

CheckedVector<std::string> Target::prompts(const mock::Request& request) const {
  const std::vector<Pattern> injected(spec().injected.begin(), spec().injected.end());
  const std::vector<Pattern> relayed(spec().relayed.begin(), spec().relayed.end());
  std::vector<std::string> said;
  for (const mock::Message& message : request.messages) {
    if (message.role == mock::Role::kUser) AddOwnWords(message, injected, said);
    for (const std::string& aside : message.asides) {
      for (const Pattern& pattern : relayed) {
        for (const Match& match : pattern.find_all(aside)) said.push_back(match.value());
      }
    }
  }
  return said;
}

CheckedVector<std::string> Target::replies(const mock::Request& request) const {
  std::vector<std::string> said;
  for (const mock::Message& message : request.messages) {
    if (message.role != mock::Role::kAssistant) continue;
    if (!message.text.empty()) said.push_back(message.text);
    for (const mock::ToolCall& made : message.calls) {
      if (std::optional<std::string> text = answer_in(made)) said.push_back(std::move(*text));
    }
  }
  return said;
}

std::optional<std::string> Target::answer_in(const mock::ToolCall& made) const {
  const auto action = spec().actions.find("child_answer");
  if (action == spec().actions.end()) return std::nullopt;
  for (const RouteSpec& route : action->second) {
    for (const CallSpec& step : route.calls) {
      if (step.name != made.name) continue;
      const Json places = step.arguments.flatten();
      for (const auto& place : places.items()) {
        const Json& text = At(made.arguments, place.key());
        if (place.value() == "${text}" && text.is_string()) return text.get<std::string>();
      }
    }
  }
  return std::nullopt;
}

bool Target::says(const std::string& meaning, const std::string& text) const {
  CheckMeaning(meaning);
  const auto words = spec().wording.find(meaning);
  if (words == spec().wording.end()) return !Trimmed(text).empty();
  return Pattern(words->second).find(text).has_value();
}

}  // namespace qa
