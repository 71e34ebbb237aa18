#include "compare/normaliser.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/pattern.h"

namespace qa {
namespace {

// A bare run of hex digits may be a digest or a number, so it is an id only after a prefix such as
// "call_", or in a member that is named like an id.
const Pattern& Volatile() {
  static const Pattern kPattern(
      R"(([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})|([A-Za-z][_-])?([0-9a-f]{16,}))"
      R"(|(\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)?|\d{4}/\d\d/\d\d|\d{1,9}\.\d{1,9} ?(?:seconds|ms|s)\b))"
      R"(|((?:127\.0\.0\.1|localhost):)\d{1,5})");
  return kPattern;
}

bool IsIdKey(const std::string& key) {
  static const Pattern kIdKey("(?:.*[_-])?ids?|.*(?:Id|ID)s?");
  return kIdKey.match(key).has_value();
}

// `key` names the member that holds `text`.
std::string NormalisedText(const std::string& text, const std::string& key,
                           const std::vector<std::string>& folders, const IdNamer& name_id) {
  return Volatile().replace_all(MaskPaths(text, folders), [&](const Match& match) {
    if (match.has(1)) return name_id(match.text());
    if (match.has(3))
      return match.has(2) || IsIdKey(key) ? match.text(2) + name_id(match.text(3)) : match.text();
    return match.has(4) ? std::string("<time>") : match.text(5) + "<port>";
  });
}

bool NamesATime(const std::string& key) {
  constexpr std::array kEndings = {"At",        "_at",        "AtMs",     "_at_ms",   "imestamp",
                                   "urationMs", "uration_ms", "lapsedMs", "lapsed_ms"};
  return key == "created" || key == "time" ||
         std::ranges::any_of(kEndings, [&](const char* ending) { return key.ends_with(ending); });
}

bool NamesAPid(const std::string& key) {
  return key == "pid" || key == "processId" || key == "process_id";
}

}  // namespace

std::string MaskPaths(std::string text, const std::vector<std::string>& paths) {
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& path = paths[index];
    const std::string placeholder = fmt::format("<path:{}>", index + 1);
    for (std::size_t offset = text.find(path); !path.empty() && offset != std::string::npos;
         offset = text.find(path, offset + placeholder.size())) {
      text.replace(offset, path.size(), placeholder);
    }
  }
  return text;
}

Json Normalised(const Json& value, const std::vector<std::string>& folders, const IdNamer& name_id,
                const std::string& parent_key) {
  if (value.is_string()) return NormalisedText(value, parent_key, folders, name_id);
  if (!value.is_structured()) return value;
  Json plain(value.type());
  for (const auto& [key, member] : value.items()) {
    if (value.is_array()) {
      plain.push_back(Normalised(member, folders, name_id, parent_key));
    } else if (member.is_number() && NamesATime(key)) {
      plain[key] = "<time>";
    } else if ((member.is_number() || member.is_string()) && NamesAPid(key)) {
      // The type stays visible: a number that became a string is a difference.
      plain[key] = name_id("pid " + Dump(member)) + (member.is_string() ? " as text" : "");
    } else {
      std::string name = NormalisedText(key, parent_key, folders, name_id);
      while (plain.contains(name)) name += '\'';  // Two ids may have one placeholder.
      plain[name] = Normalised(member, folders, name_id, key);
    }
  }
  return plain;
}

}  // namespace qa
