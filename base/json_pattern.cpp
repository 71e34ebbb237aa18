#include "qa/json_pattern.h"

#include <optional>

#include <fmt/core.h>

namespace qa {
namespace {

struct Difference {
  std::string place;
  const Json* found;  // Null if the member is missing.
};

std::optional<Difference> Below(const std::string& name, Difference difference) {
  difference.place.insert(0, "/" + name);
  return difference;
}

std::optional<Difference> FirstDifference(const Json& value, const Json& pattern) {
  if (pattern.is_object() && value.is_object()) {
    for (auto wanted = pattern.begin(); wanted != pattern.end(); ++wanted) {
      const auto member = value.find(wanted.key());
      if (member == value.end()) return Below(wanted.key(), {"", nullptr});
      if (auto inner = FirstDifference(*member, *wanted)) return Below(wanted.key(), *inner);
    }
    return {};
  }
  if (pattern.is_array() && value.is_array() && pattern.size() == value.size()) {
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (auto inner = FirstDifference(value[i], pattern[i])) {
        return Below(std::to_string(i), *inner);
      }
    }
    return {};
  }
  if (value == pattern) return {};
  return Difference{"", &value};
}

}  // namespace

bool Fits(const Json& value, const Json& pattern) { return !FirstDifference(value, pattern); }

std::string Misfit(const Json& value, const Json& pattern) {
  const std::optional<Difference> difference = FirstDifference(value, pattern);
  if (!difference) return "";
  return fmt::format("{} is {}", difference->place.empty() ? "the value" : difference->place,
                     difference->found != nullptr ? Excerpt(Dump(*difference->found)) : "missing");
}

const Json& At(const Json& value, const std::string& pointer) {
  static const Json kNull;
  const Json::json_pointer place(pointer);
  return value.contains(place) ? value.at(place) : kNull;
}

std::string TextAt(const Json& value, const std::string& pointer) {
  const Json& member = At(value, pointer);
  return member.is_string() ? member.get<std::string>() : "";
}

std::vector<Json> EachAt(const std::vector<Json>& values, const std::string& pointer) {
  const Json::json_pointer place(pointer);
  std::vector<Json> members;
  for (const Json& value : values) {
    if (value.contains(place)) members.push_back(value.at(place));
  }
  return members;
}

std::vector<std::string> KeysOf(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& member : object.items()) keys.push_back(member.key());
  return keys;
}

std::vector<Json> JsonLines(std::string_view text, std::vector<std::string>* others) {
  std::vector<Json> objects;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    Json value;
    try {
      value = ParseJson(line, "a line");
    } catch (const InputError&) {
      value = nullptr;
    }
    if (value.is_object()) {
      objects.push_back(std::move(value));
    } else if (others != nullptr) {
      others->push_back(Excerpt(line));
    }
  }
  return objects;
}

}  // namespace qa
