#include "scenario/early_exit.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <gtest/gtest.h>

#include "attempt/record.h"
#include "base/files.h"
#include "base/settings.h"
#include "evidence/stored_plan.h"
#include "process/capture.h"
#include "qa/lane.h"
#include "scenario/console.h"

namespace qa {
namespace {

// Plain values, which outlast the destruction of static objects.
pid_t guarded_process = 0;
LanePhase lane_phase = LanePhase::kBeforeRunAllTests;
int lane_code = 0;

bool IsGreen(int code) { return code == kPassed || code == kSkipped; }

// A program may have other duties, such as --version, or being a helper of its own tests.
bool WasStartedToTest() {
  const std::vector<std::string> words = caller::NulTerminated(ReadFile("/proc/self/cmdline"));
  return !words.empty() && std::all_of(words.begin() + 1, words.end(), [](const std::string& word) {
    return (word.starts_with("--gtest_") || word.starts_with("--gmock_")) &&
           !word.starts_with("--gtest_internal_");
  });
}

[[noreturn]] void ExitInstead(int code, std::string_view why) {
  Refuse(why);
  std::fflush(nullptr);
  _exit(code);
}

void CheckExit(int status) {
  if (getpid() != guarded_process || !IsGreen(status & 0xFF)) return;
  if (lane_phase == LanePhase::kBeforeRunAllTests && WasStartedToTest())
    ExitInstead(kBadInput, "this program has scenarios, but ended before qa::RunAllTests()");
  if (lane_phase == LanePhase::kTesting) {
    ExitInstead(testing::UnitTest::GetInstance()->Failed() ? kFailed : kUntested,
                "the program called exit() in the middle of its tests");
  }
  if (lane_phase == LanePhase::kOver && !IsGreen(lane_code))
    ExitInstead(lane_code, "main() must return what qa::RunAllTests() returned");
}

}  // namespace

void GuardTheExit() {
  if (guarded_process != 0) return;
  guarded_process = getpid();
  testing::UnitTest::GetInstance();  // Made before the handler, and so destroyed after it.
  on_exit([](int status, void* /*unused*/) { CheckExit(status); }, nullptr);
  std::at_quick_exit([] { CheckExit(kPassed); });
}

void EnterPhase(LanePhase phase, int code) {
  lane_phase = phase;
  lane_code = code;
}

LanePhase CurrentPhase() { return lane_phase; }

void internal::RecordSelectedScenario() {
  const std::string selected = Variable(kCtestScenarioVariable);
  if (selected.empty()) return;
  unsetenv(kCtestScenarioVariable);  // It is not meant for a copy that this process starts.
  const std::size_t blank = selected.rfind(' ');
  const std::string name = selected.substr(0, blank);
  try {
    const Run run = CurrentRun(RunOwner::kParentProcess, Lane().evidence_root);
    OpenRun(run);
    StoreCtestPlan(run);
    const AttemptFolder due = AwaitAttempt(run, name);
    WriteResult({.name = name,
                 .lane = Lane().name,
                 .reason = "CTest ran the lane's program, which ended before the scenario started",
                 .obstacle = Obstacle::kNeverStarted,
                 .run = run.id,
                 .attempt = due.number,
                 .started_at = UtcNow(),
                 .target = {blank == std::string::npos ? "" : selected.substr(blank + 1)},
                 .rerun = RerunCommand(
                     {std::filesystem::read_symlink("/proc/self/exe"), "--gtest_filter=" + name})},
                due.folder);
  } catch (const std::runtime_error& error) {
    _exit(Refuse(error.what()));
  }
}

}  // namespace qa
