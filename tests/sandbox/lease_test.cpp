#include "sandbox/lease.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <future>

#include <gmock/gmock.h>

#include "support/ordinary_user.h"
#include "support/scratch.h"

namespace qa::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;

class Leases : public testing::Test {
 protected:
  // Starts a process that holds the lease until it is killed, as another user if possible.
  pid_t start_holder() {
    const pid_t child = fork();
    if (child == 0) {
      const OrdinaryUser user;
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      const Lease lease(resource_, waiter_);
      raise(SIGSTOP);
      _exit(0);
    }
    waitpid(child, nullptr, WUNTRACED);
    return child;
  }

  std::string why_not(Duration budget) {
    try {
      Waiter impatient(timeline_, budget);
      const Lease lease(resource_, impatient);
      return "acquired";
    } catch (const Halt& halt) {
      return ToString(halt.finding.outcome) + ": " + halt.finding.cause;
    }
  }

  Scratch evidence_;
  const std::string resource_ = "socket:" + evidence_.path().string() + std::string(200, 'x');
  Timeline timeline_{evidence_.path()};
  Waiter waiter_{timeline_, 60s};
};

TEST_F(Leases, AreOnTheTimelineAndFreeAfterwards) {
  {
    const Lease lease(resource_, waiter_);
    const Lease other(resource_ + "2", waiter_);
  }
  EXPECT_THAT(evidence_.read("timeline.jsonl"),
              AllOf(HasSubstr("acquired " + resource_), HasSubstr("released " + resource_)));
  EXPECT_EQ(why_not(20ms), "acquired");
}

TEST_F(Leases, NameTheHolderWhenTheBudgetEndsAndAreReleasedBySigkill) {
  const pid_t holder = start_holder();
  EXPECT_THAT(why_not(50ms), AllOf(HasSubstr("UNTESTED"), HasSubstr("the lease on " + resource_),
                                   HasSubstr("process " + std::to_string(holder))));
  // A guard runs inside the wait, so the holder dies while the lease is being waited for.
  int looks = 0;
  waiter_.guard_with([&] {
    if (++looks == 2) kill(holder, SIGKILL);
    return std::nullopt;
  });
  const Lease lease(resource_, waiter_);
  EXPECT_GE(looks, 2);
  waitpid(holder, nullptr, 0);
}

TEST_F(Leases, NeverOverlap) {
  std::atomic<int> inside = 0;
  const auto contend = [&] {
    Waiter waiter(timeline_, 100s);
    for (int round = 0; round < 50; ++round) {
      const Lease lease(resource_, waiter);
      EXPECT_EQ(++inside, 1);
      std::this_thread::yield();
      --inside;
    }
  };
  std::array<std::future<void>, 4> rivals;
  for (auto& rival : rivals) rival = std::async(std::launch::async, contend);
  for (auto& rival : rivals) rival.get();
}

}  // namespace
}  // namespace qa::test
