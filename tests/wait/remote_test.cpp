#include "wait/remote.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <future>

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class RemoteTest : public testing::Test, public test::Scratch {
 protected:
  RemoteTest() {
    std::filesystem::create_directory(path() / "attempt-1");
    mkfifo((path() / kOrdersFifo).c_str(), 0600);
    page_ = Descriptor(open((path() / kOrdersFifo).c_str(), O_RDWR | O_CLOEXEC));
  }

  void order(const std::string& line) const { ASSERT_TRUE(WriteAll(page_.get(), line + "\n")); }

  std::shared_ptr<void> hold(Remote& remote, std::atomic<bool>& released) {
    return remote.hold("model:main", "say hi", {}, [&released] { released = true; });
  }

  void wait_for(const std::atomic<bool>& flag) {
    ASSERT_TRUE(waiter_.briefly({.what = "an order", .ready = [&] { return flag.load(); }}));
  }

  Descriptor page_;
  Timeline timeline_{path() / "attempt-1"};
  Waiter waiter_{timeline_, 60s};
};

TEST_F(RemoteTest, AScenarioThatNoPageStartedHasNone) {
  std::filesystem::remove(path() / kOrdersFifo);
  EXPECT_EQ(Remote::Of(waiter_), nullptr);
}

TEST_F(RemoteTest, DeadlinesWaitWhileAReplyIsHeld) {
  Waiter hurried(timeline_, 5s);
  order(R"({"hold": true})");
  const auto remote = Remote::Of(hurried);
  std::atomic<bool> released = false;
  std::atomic<bool> answered = false;
  std::shared_ptr<void> held = hold(*remote, released);
  const Wait wait = {
      .what = "the answer", .ready = [&] { return answered.load(); }, .timeout = 20ms};
  auto waiting = std::async(std::launch::async, [&] { return hurried.within(wait); });

  EXPECT_EQ(waiting.wait_for(Scaled(200ms)), std::future_status::timeout);
  held.reset();

  EXPECT_FALSE(waiting.get());
  EXPECT_TRUE(remote->has_held());
}

TEST_F(RemoteTest, AStepReleasesOnlyItsOwnReply) {
  order(R"({"hold": true})");
  const auto remote = Remote::Of(waiter_);
  std::atomic<bool> first = false;
  std::atomic<bool> second = false;
  const std::array holds = {hold(*remote, first), hold(*remote, second)};

  order(R"({"step": 2})");
  wait_for(second);
  EXPECT_FALSE(first);

  order(R"({"hold": false})");
  wait_for(first);
  EXPECT_EQ(hold(*remote, first), nullptr);
}

TEST_F(RemoteTest, NothingStaysHeldOnceThePageHasGone) {
  order(R"({"hold": true})");
  const auto remote = Remote::Of(waiter_);
  std::atomic<bool> released = false;
  const auto held = hold(*remote, released);
  page_ = Descriptor();
  wait_for(released);
}

TEST_F(RemoteTest, AMessageWithNoGatewayIsRefusedOnTheTimeline) {
  order(R"({"chat": {"text": "hi"}})");
  EXPECT_FALSE(Remote::Of(waiter_)->has_posted());
  EXPECT_THAT(read("attempt-1/timeline.jsonl"), HasSubstr("no gateway is running"));
}

}  // namespace
}  // namespace qa
