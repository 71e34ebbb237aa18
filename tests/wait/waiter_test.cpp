#include <sys/eventfd.h>

#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include "base/files.h"
#include "qa/wait.h"
#include "support/caller_variable.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::MatchesRegex;

bool Never() { return false; }

// How `action` ends the scenario, such as "FAIL: cause".
std::string HaltOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Halt& halt) {
    return ToString(halt.finding.outcome) + ": " + halt.finding.cause;
  }
  return "no halt";
}

// A wait that misses its wake-up outlasts CTest's timeout, so none passes by expiring.
class WaiterTest : public testing::Test, public test::Scratch {
 protected:
  // Makes one change each time the wait has looked, so that each must wake it again.
  void expect_woken_by_each(const fs::path& watched, std::vector<std::function<void()>> changes) {
    std::size_t done = 0;
    const auto ready = [&] {
      if (done == changes.size()) return true;
      changes[done++]();
      return false;
    };
    EXPECT_TRUE(waiter_.within({.what = "it", .ready = ready, .paths = {watched}, .timeout = 1h}));
  }

  const test::CallerVariable unscaled_{"QA_TIMEOUT_SCALE", ""};
  Timeline timeline_{path()};
  Waiter waiter_{timeline_, 2h};
};

TEST_F(WaiterTest, ExpirySaysWhatWasAwaitedForHowLongAndWhatWasSeen) {
  Wait wait{.what = "the reply", .ready = Never, .timeout = 5ms};
  EXPECT_THAT(HaltOf([&] { waiter_.until(wait); }),
              MatchesRegex("UNTESTED: waited [0-9.]+ s for the reply; last seen: nothing"));
  wait.last_seen = [] { return "two frames"; };
  waiter_.describe_with([] { return "the agent runs"; });
  EXPECT_THAT(HaltOf([&] { waiter_.until(wait); }), EndsWith("seen: two frames\nthe agent runs"));
  EXPECT_THAT(read("timeline.jsonl"), HasSubstr("expired: the reply"));
}

TEST_F(WaiterTest, WithinReturnsFalseNoEarlierThanItsTimeout) {
  const Clock::time_point start = Clock::now();
  EXPECT_FALSE(waiter_.within({.what = "it", .ready = Never, .timeout = 20ms}));
  EXPECT_GE(Clock::now() - start, 20ms);
  EXPECT_TRUE(waiter_.within({.what = "it", .ready = [] { return true; }, .timeout = 0ms}));
}

TEST_F(WaiterTest, TheEndOfTheBudgetIsUntestedEvenForWithin) {
  Waiter hurried(timeline_, 5ms);
  EXPECT_THAT(HaltOf([&] { EXPECT_TRUE(hurried.within({.what = "it", .ready = Never})); }),
              MatchesRegex("UNTESTED: waited .* for it until the scenario's time ran out.*"));
}

TEST_F(WaiterTest, AHopelessWaitFailsUnlessItsEventCameFirst) {
  Wait wait{.what = "the reply", .ready = Never, .hopeless = [] { return "the agent exited"; }};
  EXPECT_EQ(HaltOf([&] { waiter_.until(wait); }),
            "FAIL: while waiting for the reply: the agent exited");
  wait.ready = [] { return true; };
  EXPECT_EQ(HaltOf([&] { waiter_.until(wait); }), "no halt");
}

TEST_F(WaiterTest, AGuardEndsEvenAWaitThatIsReady) {
  waiter_.guard_with([] { return std::nullopt; });
  waiter_.guard_with([] { return Finding{.cause = "off the script"}; });
  EXPECT_EQ(HaltOf([&] { waiter_.until({.what = "it", .ready = [] { return true; }}); }),
            "FAIL: off the script");
}

TEST_F(WaiterTest, BrieflyHeedsNeitherGuardsNorTheBudget) {
  Waiter spent(timeline_, 0ms);
  spent.guard_with([] { return Finding{}; });
  int looks = 0;
  const auto third_look = [&] {
    spent.notify();
    return ++looks == 3;
  };
  EXPECT_TRUE(spent.briefly({.ready = third_look, .timeout = 1h}));
  EXPECT_FALSE(spent.briefly({.ready = Never, .timeout = 1ms}));
}

TEST_F(WaiterTest, AnotherThreadWakesIt) {
  std::atomic<bool> done = false;
  std::jthread thread;
  const auto ready = [&] {
    const bool seen = done;
    if (!thread.joinable()) {
      thread = std::jthread([&] {
        done = true;
        waiter_.notify();
      });
    }
    return seen;
  };
  EXPECT_TRUE(waiter_.within({.what = "it", .ready = ready, .timeout = 1h}));
}

TEST_F(WaiterTest, FollowsAPathThatDoesNotExistYet) {
  expect_woken_by_each(
      path() / "a/b/file",
      {[&] { fs::create_directory(path() / "a"); }, [&] { fs::create_directory(path() / "a/b"); },
       [&] { write("a/b/file", "one"); }, [&] { write("a/b/file", "two"); },
       [&] { fs::remove(path() / "a/b/file"); }});
}

TEST_F(WaiterTest, SeesChangesInNewFoldersBelowAPath) {
  expect_woken_by_each(path() / "a", {[&] { fs::create_directories(path() / "a/b/c"); },
                                      [&] { write("a/b/c/file", "one"); }});
}

TEST_F(WaiterTest, FollowsAPathWhoseFolderIsMovedAway) {
  write("a/b/file", "one");
  expect_woken_by_each(path() / "a/b/file", {[&] { fs::rename(path() / "a/b", path() / "a/old"); },
                                             [&] { write("a/b/file", "two"); }});
}

TEST_F(WaiterTest, AReadableDescriptorWakesItOnlyOnce) {
  const Descriptor readable(eventfd(1, EFD_CLOEXEC));
  int looks = 0;
  Wait wait{.ready = [&] { return ++looks == 2; }, .descriptors = {readable.get()}, .timeout = 1h};
  EXPECT_TRUE(waiter_.within(wait));
  wait.timeout = 20ms;
  EXPECT_FALSE(waiter_.within(wait));
  EXPECT_LE(looks, 2 + 3) << "at the start, at the wake-up and at the deadline";
}

TEST_F(WaiterTest, TheScaleStretchesTimeouts) {
  const test::CallerVariable scale("QA_TIMEOUT_SCALE", " 2.5 \r");
  EXPECT_EQ(Scaled(1s), 2500ms);
  const Clock::time_point start = Clock::now();
  EXPECT_FALSE(waiter_.within({.what = "it", .ready = Never, .timeout = 10ms}));
  EXPECT_GE(Clock::now() - start, 25ms);
}

TEST_F(WaiterTest, TheLargestScaleDoesNotOverflowALongTimeout) {
  const test::CallerVariable scale("QA_TIMEOUT_SCALE", "1000");
  for (const Duration timeout : {Duration(std::chrono::days(365)), Duration::max()}) {
    int check_count = 0;
    const auto is_third_check = [&] {
      waiter_.notify();
      return ++check_count == 3;
    };
    EXPECT_TRUE(waiter_.within({.what = "it", .ready = is_third_check, .timeout = timeout}));
    EXPECT_GT(Clock::now() + Scaled(timeout), Clock::now() + std::chrono::days(365));
  }
}

TEST_F(WaiterTest, TheScaleMustBeAPositiveNumber) {
  for (const std::string text : {"0", "-1", "fast", "2x", "2,5", "2 5", "nan", "inf", "1001"}) {
    const test::CallerVariable scale("QA_TIMEOUT_SCALE", text);
    EXPECT_THAT(test::MessageOf<InputError>([] { Scaled(1s); }),
                HasSubstr("QA_TIMEOUT_SCALE is \"" + text + "\"; it must be a number above 0"));
  }
}

}  // namespace
}  // namespace qa
