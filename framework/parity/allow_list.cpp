#include "parity/allow_list.h"

#include <fnmatch.h>

#include <fmt/core.h>

#include "base/schema.h"
#include "schemas/allow-list.schema.h"

namespace qa {
namespace {

bool FitsPattern(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool IsInexcusable(const std::string& kind) { return kind == "order" || kind == "recipient"; }

}  // namespace

bool AllowRule::covers(const std::string& scenario_name) const {
  return FitsPattern(scenario, scenario_name);
}

bool AllowRule::matches(const Difference& difference) const {
  return !IsInexcusable(difference.kind) && FitsPattern(kind, difference.kind) &&
         FitsPattern(frame, difference.frame) && FitsPattern(path, difference.path);
}

std::vector<AllowRule> ReadAllowList(const std::filesystem::path& file) {
  const Json json = ReadCheckedFile(file, kAllowListSchema);
  std::vector<AllowRule> rules;
  for (const Json& entry : json.at("rules")) {
    const std::string place = fmt::format("at /rules/{}", rules.size());
    AllowRule& rule = rules.emplace_back(
        AllowRule{entry.value("scenario", "*"), entry.at("frame"), entry.at("path"),
                  entry.value("kind", "*"), entry.value("class", "allowed"), entry.at("reason")});
    rule.label =
        fmt::format("{} {}: {} {}", file.filename().string(), place, rule.frame, rule.path);
    if (IsInexcusable(rule.kind)) {
      throw InputError(fmt::format(
          "{}: {}: no rule can excuse the order of frames or of an array, or who received a frame",
          file.string(), place));
    }
    if (rule.reason.find_first_not_of(" \t\r\n") == std::string::npos) {
      throw InputError(fmt::format("{}: {}: the reason is empty", file.string(), place));
    }
  }
  return rules;
}

}  // namespace qa
