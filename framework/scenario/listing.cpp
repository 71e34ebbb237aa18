#include "scenario/listing.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "attempt/settings.h"
#include "base/printable.h"
#include "base/settings.h"
#include "base/text.h"
#include "evidence/run.h"
#include "qa/lane.h"
#include "scenario/early_exit.h"

namespace qa {
namespace {

// A CMake bracket argument, in which nothing is special.
std::string Bracketed(const std::string& text) {
  std::string equals = "=";
  while ((text + "]").find("]" + equals + "]") != std::string::npos) equals += '=';
  return fmt::format("[{0}[{1}]{0}]", equals, text);
}

std::string CmakeList(const std::vector<std::string>& words) {
  return Bracketed(fmt::format("{}", fmt::join(words, ";")));
}

std::vector<const testing::TestInfo*> AllTests() {
  std::vector<const testing::TestInfo*> tests;
  const testing::UnitTest& unit = *testing::UnitTest::GetInstance();
  for (int suite = 0; suite < unit.total_test_suite_count(); ++suite) {
    const testing::TestSuite& members = *unit.GetTestSuite(suite);
    for (int test = 0; test < members.total_test_count(); ++test)
      tests.push_back(members.GetTestInfo(test));
  }
  return tests;
}

// `ctest -L task` is a regex search, so it would select a label "subtask" too.
void CheckLabels(const ScenarioTest& instance) {
  for (const std::string& lane : SplitList(Variable(kLanesVariable))) {
    for (const std::string& label : instance.labels()) {
      if (lane == internal::Lane().name || label.find(lane) == std::string::npos) continue;
      throw InputError(
          fmt::format("{}:{}: the label \"{}\" of {} contains the name of the lane \"{}\", so "
                      "`ctest -L {}` would select it; rename one",
                      instance.declaration->place.file, instance.declaration->place.line, label,
                      instance.assignment.name, lane, lane));
    }
  }
}

std::string TargetOf(const ScenarioTest& instance) {
  return instance.assignment.target ? instance.assignment.target->name() : "";
}

std::string ScenarioProperties(const ScenarioTest& instance) {
  CheckLabels(instance);
  const auto timeout = std::chrono::ceil<std::chrono::seconds>(TimeLimit(instance.assignment));
  std::string properties = fmt::format(
      "LABELS {} TIMEOUT {} FIXTURES_REQUIRED qa-lanes ENVIRONMENT {}",
      CmakeList(instance.labels()), timeout.count(),
      CmakeList({fmt::format("{}={}", kCtestLaneVariable, internal::Lane().name),
                 fmt::format("{}={}", kCtestScenarioVariable,
                             Trimmed(instance.assignment.name + " " + TargetOf(instance)))}));
  if (!instance.assignment.locks.empty())
    properties += " RESOURCE_LOCK " + CmakeList(instance.assignment.locks);
  if (instance.declaration->options.alone) properties += " RUN_SERIAL TRUE";
  if (!internal::Lane().untested_as_skipped)
    properties += fmt::format(" FAIL_REGULAR_EXPRESSION {}", kUntestedMarker);
  return properties;
}

std::string CtestScript(const ScenarioTests& instances) {
  const std::string program = Bracketed(std::filesystem::read_symlink("/proc/self/exe"));
  std::string script = "\n# qa-lanes listing begins\n";
  for (const testing::TestInfo* test : AllTests()) {
    const std::string name = fmt::format("{}.{}", test->test_suite_name(), test->name());
    const auto scenario = instances.find(test);
    std::string properties = "LABELS " + Bracketed(internal::Lane().name);
    if (name.starts_with("DISABLED_") || name.find(".DISABLED_") != std::string::npos ||
        name.find("/DISABLED_") != std::string::npos) {
      properties += " DISABLED TRUE";
    } else if (scenario != instances.end()) {
      properties = ScenarioProperties(scenario->second);
    }
    script += fmt::format(
        "add_test({0} {1} {2})\nset_tests_properties({0} PROPERTIES SKIP_RETURN_CODE 77 "
        "DEF_SOURCE_LINE {3} {4})\n",
        Bracketed(name), program, Bracketed("--gtest_filter=" + name),
        Bracketed(fmt::format("{}:{}", test->file(), test->line())), properties);
  }
  return script + "# qa-lanes listing ends\n";
}

}  // namespace

Json JsonListing(const std::vector<ScenarioTest>& instances) {
  Json scenarios = Json::array();
  for (const ScenarioTest& instance : instances) {
    Json not_applicable = Json::object();
    for (const TargetGap& gap : instance.assignment.not_applicable)
      not_applicable[gap.target] = gap.reason;
    scenarios.push_back({{"name", instance.assignment.name},
                         {"target", TargetOf(instance)},
                         {"file", instance.assignment.place.file},
                         {"line", instance.assignment.place.line},
                         {"needs", instance.assignment.needs},
                         {"labels", instance.labels()},
                         {"locks", instance.assignment.locks},
                         {"out_of_reach", instance.assignment.out_of_reach},
                         {"not_applicable", not_applicable}});
  }
  return {{"schema", 1}, {"lane", internal::Lane().name}, {"scenarios", scenarios}};
}

std::string Listing(const std::string& format, const ScenarioTests& instances) {
  if (format == "ctest") return CtestScript(instances);
  if (format != "json")
    throw InputError(fmt::format("{} is \"{}\"; it must be ctest or json", kListVariable, format));
  std::vector<ScenarioTest> in_order;
  for (const testing::TestInfo* test : AllTests()) {
    if (instances.contains(test)) in_order.push_back(instances.at(test));
  }
  return Dump(JsonListing(in_order)) + "\n";
}

std::string WithNamesKeptWhole(std::string filter, const ScenarioTests& instances) {
  if (filter.find('-') == std::string::npos) return filter;
  for (const auto& [test, instance] : instances) {
    for (const std::string& word : SplitList(instance.assignment.name, "/")) {
      if (word.find('-') == std::string::npos) continue;
      std::string spared = word;
      std::ranges::replace(spared, '-', '?');
      for (std::size_t at = filter.find(word); at != std::string::npos; at = filter.find(word))
        filter.replace(at, word.size(), spared);
    }
  }
  return filter;
}

}  // namespace qa
