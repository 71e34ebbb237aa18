#include "report/plan.h"

#include <fmt/core.h>

#include "base/settings.h"
#include "evidence/run.h"
#include "qa/mock/json.h"

namespace qa::report {
namespace {

constexpr std::size_t kLargestPlan = std::size_t{256} << 20;

const Json& Property(const Json& test, std::string_view name) {
  static const Json kAbsent;
  const auto properties = test.find("properties");
  if (properties == test.end()) return kAbsent;
  for (const Json& property : *properties) {
    if (property.at("name").get_ref<const std::string&>() == name) return property.at("value");
  }
  return kAbsent;
}

// What follows `prefix` in the last of `entries` that starts with it.
std::string After(std::string_view prefix, const Json& entries) {
  std::string rest;
  for (const Json& entry : entries) {
    const auto& text = entry.get_ref<const std::string&>();
    if (text.starts_with(prefix)) rest = text.substr(prefix.size());
  }
  return rest;
}

Plan PlanFrom(const Json& tests) {
  const std::string lane_prefix = std::string(kCtestLaneVariable) + "=";
  Plan plan;
  for (const Json& test : tests) {
    std::string name = test.at("name");
    std::string lane = After(lane_prefix, Property(test, "ENVIRONMENT"));
    const bool is_verdict = lane == "verdict" && (name == "qa-lanes.verdict" ||
                                                  !Property(test, "FIXTURES_CLEANUP").is_null());
    if (lane.empty() || is_verdict || Property(test, "DISABLED") == true) continue;
    plan.push_back({std::move(name), std::move(lane), After("on:", Property(test, "LABELS"))});
  }
  return plan;
}

}  // namespace

Plan ReadPlan(const std::filesystem::path& file) {
  const Json json = ReadJsonFile(file, kLargestPlan);
  std::string cause = "it has no list of \"tests\"";
  try {
    if (json.is_object() && json.value("/version/major"_json_pointer, 1) > 1) {
      cause = "its version is newer than 1";
    } else if (json.contains("tests") && json.at("tests").is_array()) {
      return PlanFrom(json.at("tests"));
    }
  } catch (const Json::exception& error) {
    cause = error.what();
  }
  throw InputError(fmt::format("{}: not a plan: {}; make one with `ctest --show-only=json-v1`",
                               file.string(), cause));
}

}  // namespace qa::report
