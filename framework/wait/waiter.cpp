#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include "base/absence.h"
#include "base/files.h"
#include "base/mutants.h"
#include "base/settings.h"
#include "qa/wait.h"
#include "wait/debugger.h"
#include "wait/held_time.h"
#include "wait/path_watch.h"

namespace qa {
namespace {

constexpr double kLargestScale = 1000;
// A deadline counts nanoseconds in 64 bits, which overflow after 292 years.
constexpr Duration kMaxTimeout = std::chrono::years(50);

std::string Seconds(Clock::duration duration) {
  return fmt::format("{:.1f} s", std::chrono::duration<double>(duration).count());
}

// What a wait sleeps on.
class Wakeups {
 public:
  Wakeups(int notifications, const Wait& wait) : watch_(wait.paths) {
    sources_ = {{notifications, POLLIN}, {watch_.descriptor(), POLLIN}};
    for (const int descriptor : wait.descriptors) sources_.push_back({descriptor, POLLIN});
  }

  // Call before evaluating a condition: any later event then wakes sleep_for().
  void rearm() {
    eventfd_t ignored = 0;
    eventfd_read(sources_.front().fd, &ignored);
    watch_.rearm();
  }

  void sleep_for(std::optional<Clock::duration> limit) {
    const auto left =
        limit ? std::max(std::chrono::ceil<Duration>(*limit), Duration(0)) : Duration(-1);
    const auto longest = Duration(std::chrono::hours(1));
    poll(sources_.data(), sources_.size(), static_cast<int>(std::min(left, longest).count()));
    const auto fired = std::remove_if(sources_.begin() + 2, sources_.end(),
                                      [](const pollfd& source) { return source.revents != 0; });
    sources_.erase(fired, sources_.end());
  }

 private:
  PathWatch watch_;
  std::vector<pollfd> sources_;
};

}  // namespace

Duration Scaled(Duration duration) {
  const std::string text = Variable("QA_TIMEOUT_SCALE");
  duration = std::min(duration, kMaxTimeout);
  if (text.empty()) return duration;
  char* end = nullptr;
  const double scale = std::strtod(text.c_str(), &end);
  end += std::strspn(end, " \t\r\n");
  if (*end != '\0' || !(scale > 0 && scale <= kLargestScale)) {
    throw InputError(fmt::format(
        "QA_TIMEOUT_SCALE is \"{}\"; it must be a number above 0 and up to {}, such as 2.5", text,
        kLargestScale));
  }
  return std::min(std::chrono::ceil<Duration>(duration * scale), kMaxTimeout);
}

struct Waiter::State {
  Timeline& timeline;
  const Clock::time_point deadline;
  const Descriptor notifications{eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};
  std::vector<std::function<std::optional<Finding>()>> guards;
  std::function<std::string()> describe;

  std::string expiry(const Wait& wait, Clock::time_point start) const {
    std::string seen = wait.last_seen ? wait.last_seen() : "";
    if (describe) seen += (seen.empty() ? "" : "\n") + describe();
    return fmt::format("waited {} for {}{}; last seen: {}", Seconds(UnheldNow() - start), wait.what,
                       UnheldNow() >= deadline ? " until the scenario's time ran out" : "",
                       seen.empty() ? "nothing" : seen);
  }

  void note(const Wait& wait, Clock::time_point start, std::string_view ending) const {
    const std::chrono::duration<double, std::milli> waited = UnheldNow() - start;
    timeline.record({"scenario",
                     "wait",
                     fmt::format("{}: {}", ending, wait.what),
                     {{"waited_ms", waited.count()}}});
  }

  void check_guards() const {
    for (const auto& guard : guards) {
      if (const std::optional<Finding> finding = guard()) throw Halt{*finding};
    }
  }
};

Waiter::Waiter(Timeline& timeline, Duration budget)
    : state_(new State{timeline, UnheldNow() + Scaled(budget)}) {
  if (!state_->notifications) ThrowErrno("cannot create an eventfd");
}

Waiter::~Waiter() = default;

void Waiter::until(const Wait& wait) {
  const Clock::time_point start = UnheldNow();
  Wait bounded = wait;
  if (const std::optional<Duration> patience = PatienceWithMutant())
    bounded.timeout = std::min(wait.timeout.value_or(kDefaultTimeout), *patience);
  if (!within(bounded)) Untested(state_->expiry(wait, start));
}

bool Waiter::within(const Wait& wait) {
  const Clock::time_point start = UnheldNow();
  const Clock::time_point own = start + Scaled(wait.timeout.value_or(kDefaultTimeout));
  std::optional<Clock::time_point> deadline = std::min(own, state_->deadline);
  Wakeups wakeups(state_->notifications.get(), wait);
  while (true) {
    wakeups.rearm();
    // Both are read before `ready`, so that what came just before the end still counts.
    const bool expired = deadline && UnheldNow() >= *deadline;
    const std::string hopeless = wait.hopeless ? wait.hopeless() : "";
    state_->check_guards();
    if (HoldsYet(wait.ready)) break;
    if (!hopeless.empty()) Fail(fmt::format("while waiting for {}: {}", wait.what, hopeless));
    if (expired && !IsTraced()) {
      state_->note(wait, start, "expired");
      if (own > state_->deadline) Untested(state_->expiry(wait, start));
      return false;
    }
    if (expired) deadline.reset();
    const bool timed = deadline && !TimeIsHeld();
    wakeups.sleep_for(timed ? std::optional(*deadline - UnheldNow()) : std::nullopt);
  }
  state_->note(wait, start, "saw");
  return true;
}

bool Waiter::briefly(const Wait& wait) {
  const Clock::time_point deadline = Clock::now() + Scaled(wait.timeout.value_or(kDefaultTimeout));
  Wakeups wakeups(state_->notifications.get(), wait);
  while (true) {
    wakeups.rearm();
    const bool expired = Clock::now() >= deadline;
    if (HoldsYet(wait.ready)) return true;
    if (expired) return false;
    wakeups.sleep_for(deadline - Clock::now());
  }
}

void Waiter::notify() { eventfd_write(state_->notifications.get(), 1); }

void Waiter::guard_with(std::function<std::optional<Finding>()> guard) {
  state_->guards.push_back(std::move(guard));
}

void Waiter::describe_with(std::function<std::string()> describe) {
  state_->describe = std::move(describe);
}

Timeline& Waiter::timeline() { return state_->timeline; }

}  // namespace qa
