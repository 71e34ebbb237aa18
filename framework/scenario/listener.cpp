#include "scenario/listener.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <limits>
#include <set>

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "attempt/record.h"
#include "attempt/settings.h"
#include "base/mutants.h"
#include "base/printable.h"
#include "base/settings.h"
#include "evidence/stored_plan.h"
#include "qa/lane.h"
#include "scenario/console.h"
#include "scenario/early_exit.h"
#include "scenario/safe_printer.h"

namespace qa {
namespace {

struct RunningScenario {
  RunningScenario(const testing::TestInfo& test, const Assignment& assignment,
                  const LaneContext& lane)
      : parts(*test.result()),
        attempt(assignment, lane, [this](const Finding& finding, const SourcePlace& place) {
          parts.show(finding, place);
        }) {}

  TestParts parts;
  Attempt attempt;
};

RunningScenario* running_scenario = nullptr;

bool UnderCtest() { return !Variable(kCtestLaneVariable).empty(); }

class LaneListener : public testing::EmptyTestEventListener {
 public:
  LaneListener(ScenarioTests instances, LaneContext lane, std::vector<Budget> budgets)
      : instances_(std::move(instances)), lane_(std::move(lane)), budgets_(std::move(budgets)) {}

  int exit_code(bool googletest_failed) const {
    if (!started_) return googletest_failed ? kFailed : kPassed;  // A listing, or --help.
    if (codes_.contains(kFailed)) return kFailed;
    if (codes_.contains(kUntested))
      return internal::Lane().untested_as_skipped && UnderCtest() ? kSkipped : kUntested;
    if (googletest_failed) return kFailed;
    if (codes_.contains(kPassed)) return code_of_a_pass();
    if (!codes_.empty() || !Variable("GTEST_TOTAL_SHARDS").empty()) return kSkipped;
    return Refuse(
        fmt::format("no test matches the filter \"{}\". QA_TARGETS chooses the targets and QA_WITH "
                    "adds opt-in scenarios; --gtest_list_tests shows what there is",
                    GTEST_FLAG_GET(filter)));
  }

 private:
  // Under CTest, the verdict's own test says so.
  int code_of_a_pass() const {
    if (!has_scenarios_ || UnderCtest()) return kPassed;
    for (const TargetGap& gap : lane_.missing_targets)
      fmt::print("INCONCLUSIVE: {}\n", ForConsole(gap.reason));
    for (const std::string& name : scenarios_without_target_)
      fmt::print("INCONCLUSIVE: {} applies to no chosen target\n", ForConsole(name));
    return lane_.missing_targets.empty() && scenarios_without_target_.empty() ? kPassed : kUntested;
  }

  void store_plan() const {
    const int repeat_flag = GTEST_FLAG_GET(repeat);  // Negative means forever.
    // CTest's one scenario already has a record that it is due.
    if (UnderCtest() && repeat_flag == 1) return;
    std::vector<PlanEntry> plan;
    for (const auto& [test, instance] : instances_) {
      if (!test->should_run()) continue;
      const Assignment& assignment = instance.assignment;
      plan.push_back({assignment.name, lane_.name,
                      assignment.target ? assignment.target->name() : "",
                      RerunCommand(assignment.command)});
    }
    std::ranges::sort(plan, {}, &PlanEntry::name);
    StorePlan(lane_.run, std::move(plan),
              repeat_flag < 0 ? std::numeric_limits<int>::max() : repeat_flag);
  }

  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    started_ = true;
    EnterPhase(LanePhase::kTesting);
    has_scenarios_ = std::ranges::any_of(
        instances_, [](const auto& entry) { return entry.first->should_run(); });
    if (!has_scenarios_) return;
    try {
      CheckAttemptSettings(lane_.catalog.installation());
      OpenRun(lane_.run);
      store_plan();
    } catch (const std::runtime_error& error) {
      std::exit(Refuse(error.what()));
    }
  }

  void OnTestProgramEnd(const testing::UnitTest& /*tests*/) override {
    if (!UnderCtest() && Variable("QA_RUN_ID").empty()) CloseRun(lane_.run);
  }

  void OnTestStart(const testing::TestInfo& test) override {
    const auto found = instances_.find(&test);
    if (found == instances_.end()) return;
    running_scenario = &running_.emplace(test, found->second.assignment, lane_);
    Attempt& attempt = running_scenario->attempt;
    attempt.after_teardown([this, &attempt](bool passing) {
      // Most mutants leave Measure() before it judges the budgets.
      if (!passing || PlaysAMutant()) return;
      const std::string why =
          UnenforcedBudget(budgets_, attempt.assignment().name, attempt.sections());
      if (!why.empty()) Untested(why, Layer::kScenario);
    });
  }

  // Runs before the stock printer's, which therefore shows the final outcome.
  void OnTestEnd(const testing::TestInfo& test) override {
    if (!running_) {
      codes_.insert(test.result()->Failed()    ? kFailed
                    : test.result()->Skipped() ? kSkipped
                                               : kPassed);
      return;
    }
    Attempt& attempt = running_->attempt;
    running_->parts.pass_the_users_to(attempt);
    const Result& result = attempt.finish();
    Conclude(result, attempt.folder());
    if (result.applies_to_no_target() && !result.is_optional())
      scenarios_without_target_.insert(result.name);
    constexpr std::array kCodeOfOutcome = {kPassed, kFailed, kUntested, kSkipped};
    codes_.insert(result.known ? kSkipped
                               : kCodeOfOutcome.at(static_cast<std::size_t>(result.outcome)));
    running_scenario = nullptr;
    running_.reset();
  }

  const ScenarioTests instances_;
  const LaneContext lane_;
  const std::vector<Budget> budgets_;
  std::optional<RunningScenario> running_;
  std::set<ExitCode> codes_;
  std::set<std::string> scenarios_without_target_;
  bool started_ = false;
  bool has_scenarios_ = false;
};

}  // namespace

int RunWithAttempts(ScenarioTests instances, LaneContext lane, std::vector<Budget> budgets) {
  MakeStockPrinterSafe(Attempt::Redacted);
  auto* listener = new LaneListener(std::move(instances), std::move(lane), std::move(budgets));
  testing::UnitTest::GetInstance()->listeners().Append(listener);  // Takes ownership.
  return listener->exit_code(RUN_ALL_TESTS() != 0);
}

void internal::GuardedAlways(const std::function<void()>& part) {
  std::exception_ptr thrown;  // By --gtest_throw_on_failure: GoogleTest has recorded it.
  Attempt::current().guarded([&] {
    try {
      part();
    } catch (const testing::AssertionException&) {
      thrown = std::current_exception();
    }
  });
  if (thrown) std::rethrow_exception(thrown);
}

void internal::Guarded(const std::function<void()>& part) {
  if (!Attempt::current().ended()) GuardedAlways(part);
}

void internal::Construct(const std::function<void()>& construct) {
  Guarded(construct);
  if (Attempt::current().ended() && !testing::Test::IsSkipped()) running_scenario->parts.abandon();
}

}  // namespace qa
