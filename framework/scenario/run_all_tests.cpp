// Checks a lane's input, and then lists or runs its scenarios.
#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "drivers/drivers.h"
#include "qa/lane.h"
#include "scenario/console.h"
#include "scenario/early_exit.h"
#include "scenario/lane_defects.h"
#include "scenario/listener.h"
#include "scenario/listing.h"
#include "scenario/spelling.h"

namespace qa {
namespace {

// Under plain RUN_ALL_TESTS() no scenario would be registered, and the program would pass.
class WrongMainAlarm : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    if (CurrentPhase() != LanePhase::kBeforeRunAllTests || Declarations().empty()) return;
    std::exit(
        Refuse("this program has scenarios, so its main() must call qa::RunAllTests() in place of "
               "RUN_ALL_TESTS()"));
  }
};

// The default targets mean nothing to a lane that never has an agent.
std::vector<TargetGap> MissingForTheLane(std::vector<Target> chosen) {
  const bool has_agents = std::ranges::any_of(Declarations(), [](const internal::Declaration& one) {
    return one.options.runs == Runs::kOnEachTarget;
  });
  if (!has_agents) std::erase_if(chosen, [](const Target& target) { return !NamedByUser(target); });
  return MissingAmong(chosen);
}

int RunLane() {
  const internal::LaneSettings& settings = internal::Lane();
  if (settings.name.empty()) throw InputError("this program was not built by qa_add_lane()");
  const std::string list_as = Variable(kListVariable);
  if (list_as == "ctest") setenv(kCtestLaneVariable, settings.name.c_str(), 1);
  const Catalog catalog({settings.prefix}, DriverFeatures,
                        {settings.target_folders.begin(), settings.target_folders.end()});
  if (list_as == "names") {
    fmt::print("{}\n", Dump(KnownNames(catalog)));
    return kPassed;
  }
  CheckSpelling(catalog);
  for (const auto prepare : settings.preparations) prepare();
  const RunOwner owner =
      Variable(kCtestLaneVariable).empty() ? RunOwner::kThisProcess : RunOwner::kParentProcess;
  LaneContext lane{settings.name, catalog, CurrentRun(owner, settings.evidence_root),
                   LaneDefects(settings.known_defects, catalog)};
  ScenarioTests instances;
  std::vector<Budget> budgets;
  if (LaneIsAskedFor()) {
    const std::vector<Target> chosen = catalog.chosen(settings.default_targets);
    lane.missing_targets = MissingForTheLane(chosen);
    instances = RegisterScenarios(catalog, chosen);
    if (!settings.budgets.empty()) budgets = LaneBudgets(settings.budgets, DeclaredNames());
  }
  if (!list_as.empty()) {
    fmt::print("{}", Listing(list_as, instances));
    return kPassed;
  }
  GTEST_FLAG_SET(filter, WithNamesKeptWhole(GTEST_FLAG_GET(filter), instances));
  return RunWithAttempts(std::move(instances), std::move(lane), std::move(budgets));
}

}  // namespace

internal::LaneSettings& internal::Lane() {
  static LaneSettings settings = [] {
    testing::UnitTest::GetInstance()->listeners().Append(new WrongMainAlarm);
    return LaneSettings();
  }();
  return settings;
}

int RunAllTests() {
  EnterPhase(LanePhase::kPreparing);
  int code = kBadInput;
  try {
    code = RunLane();
  } catch (const std::runtime_error& error) {
    Refuse(error.what());
  }
  EnterPhase(LanePhase::kOver, code);
  return code;
}

}  // namespace qa
