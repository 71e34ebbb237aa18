#include "files/fingerprint.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/digest.h"
#include "base/pattern.h"
#include "dialect/fields.h"
#include "files/aliasing.h"
#include "script/step.h"

namespace qa::mock {
namespace {

// Takes each literal at its first place, which finds a match if there is one.
bool FitsMasks(std::string_view masked, std::string_view text) {
  constexpr std::string_view kMask = Redactor::kMask;
  std::size_t mask = masked.find(kMask);
  if (!text.starts_with(masked.substr(0, mask))) return false;
  text.remove_prefix(mask);
  while (mask != std::string_view::npos) {
    masked.remove_prefix(mask + kMask.size());
    mask = masked.find(kMask);
    const std::string_view literal = masked.substr(0, mask);
    const std::size_t at =
        mask == std::string_view::npos ? text.rfind(literal) : text.find(literal, 1);
    if (at == 0 || at == std::string_view::npos || text.find_first_of(" \t\r\n") < at) return false;
    text.remove_prefix(at + literal.size());
  }
  return text.empty();
}

std::string CheckFor(const std::string& plain) {
  return "{{qa:check:" + Sha256(plain).substr(0, 4) + "}}";
}

bool IsRecordOfText(const std::string& recorded, const std::string& now, const Aliases& aliases) {
  if (recorded == now) return true;
  const std::string plain = Normalise(now, aliases);
  if (recorded == plain) return true;
  if (recorded.find(Redactor::kMask) == std::string::npos) return false;
  const std::size_t check = std::min(recorded.rfind("{{qa:check:"), recorded.size());
  const std::string masked = recorded.substr(0, check);
  if (Normalise(Redactor().text(now), aliases) == masked) return true;
  // Version 1 has no check.
  return check == recorded.size() ? FitsMasks(masked, plain) : recorded.ends_with(CheckFor(plain));
}

// Agents put what varies from run to run, such as the folder, into a tagged message of its own.
bool IsTaggedContext(const std::string& text) {
  static const Pattern kTagged(R"((?s)\s*<[\w -]+>.*</[\w -]+>\s*)");
  return kTagged.match(text).has_value();
}

void AddRelayed(const Message& message, const RelayPatterns& relayed, Json& prompts) {
  for (const std::string& aside : message.asides) {
    for (const std::string& pattern : relayed) {
      for (const Match& match : Pattern(pattern).find_all(aside)) prompts.push_back(match.value());
    }
  }
}

}  // namespace

Json Fingerprint(const Request& request) {
  Json tools = Json::object();
  for (const Tool& tool : request.tools)
    tools[FullName(tool.name_space, tool.name)] = tool.parameters;
  Json fingerprint = {{"model", request.model}, {"tools", std::move(tools)}};
  const auto& [mode, names] = request.tool_choice;
  if (mode == ToolChoice::Mode::kAuto && names.empty()) return fingerprint;
  const char* word = mode == ToolChoice::Mode::kAuto   ? "auto"
                     : mode == ToolChoice::Mode::kNone ? "none"
                                                       : "required";
  fingerprint["tool_choice"] = fmt::format("{}({})", word, fmt::join(names, ", "));
  return fingerprint;
}

std::string Opening(const Request& request) {
  std::string opening;
  for (const Message& message : request.messages) {
    if (message.role != Role::kUser) break;
    opening = message.text;
  }
  return opening;
}

Json OtherPrompts(const Request& request, const RelayPatterns& relayed) {
  const auto first_reply = std::ranges::find_if(
      request.messages, [](const Message& message) { return message.role != Role::kUser; });
  Json prompts = Json::array();
  bool after_results = false;  // Agents send a tool's images in a user message, and they vary.
  for (auto message = request.messages.begin(); message != request.messages.end(); ++message) {
    if (message->role != Role::kUser) {
      after_results = message->role == Role::kTool;
    } else if (message > first_reply ||
               (message + 1 < first_reply && !IsTaggedContext(message->text))) {
      prompts.push_back(message->text);
    }
    if (message->role == Role::kUser && !after_results) {
      for (const Image& image : message->images)
        prompts.push_back("image " + Sha256(image.base64).substr(0, 8));
    }
    AddRelayed(*message, relayed, prompts);
  }
  return prompts;
}

int ReplyCount(const Request& request) {
  int count = 0;
  Role last = Role::kUser;
  for (const Message& message : request.messages) {
    if (std::exchange(last, message.role) != message.role && last == Role::kAssistant) ++count;
  }
  return count;
}

Json AsRecorded(const Json& value, const Aliases& aliases, const Redactor& redactor) {
  return MapStrings(value, [&](const std::string& text) {
    std::string masked = Normalise(redactor.text(text), aliases);
    if (masked.find(Redactor::kMask) != std::string::npos)
      masked += CheckFor(Normalise(text, aliases));
    return masked;
  });
}

bool IsRecordOf(const Json& recorded, const Json& now, const Aliases& aliases) {
  if (recorded == now) return true;
  if (recorded.type() != now.type() || recorded.size() != now.size()) return false;
  if (now.is_string()) return IsRecordOfText(recorded, now, aliases);
  if (!now.is_structured()) return false;
  if (recorded == Normalise(now, aliases)) return true;
  const auto members = now.items();
  return std::all_of(members.begin(), members.end(), [&](const auto& member) {
    const auto olds = recorded.items();
    return std::any_of(olds.begin(), olds.end(), [&](const auto& old) {
      return IsRecordOfText(old.key(), member.key(), aliases) &&
             IsRecordOf(old.value(), member.value(), aliases);
    });
  });
}

std::string FingerprintChanges(const Json& recorded, const Json& now, const Aliases& aliases) {
  std::map<std::string, std::vector<std::string>> tools;
  Json::object_t left = now["tools"];
  for (const auto& [name, schema] : recorded["tools"].get_ref<const Json::object_t&>()) {
    auto same = left.find(name);
    if (same == left.end()) {
      same = std::ranges::find_if(left, [&, &old = name](const auto& tool) {
        return IsRecordOf(old, tool.first, aliases);
      });
    }
    if (same == left.end()) {
      tools["removed"].push_back(name);
      continue;
    }
    if (!IsRecordOf(schema, same->second, aliases)) tools["changed"].push_back(name);
    left.erase(same);
  }
  for (const auto& [name, schema] : left) tools["added"].push_back(name);
  std::vector<std::string> changes;
  changes.reserve(tools.size() + 1);
  if (!IsRecordOf(recorded["model"], now["model"], aliases)) {
    changes.push_back(
        fmt::format("the model was {} and is {}", Dump(recorded["model"]), Dump(now["model"])));
  }
  if (Field(recorded, "tool_choice") != Field(now, "tool_choice")) {
    changes.push_back(fmt::format("the tool choice was {} and is {}",
                                  recorded.value("tool_choice", "free"),
                                  now.value("tool_choice", "free")));
  }
  for (const auto& [how, names] : tools)
    changes.push_back(fmt::format("tools {}: {}", how, fmt::join(names, ", ")));
  return fmt::format("{}", fmt::join(changes, "; "));
}

}  // namespace qa::mock
