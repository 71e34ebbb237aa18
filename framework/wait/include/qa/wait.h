// Bounded, event-driven waits. Nothing polls: a condition is evaluated again whenever a source of
// events calls notify(), a watched path changes or a watched descriptor becomes readable.
//
//   waiter.until({.what = "the pid file",
//                 .ready = [&] { return std::filesystem::exists(file); },
//                 .paths = {file}});
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "qa/outcome.h"
#include "qa/timeline.h"

namespace qa {

using Duration = std::chrono::milliseconds;

// `duration` times QA_TIMEOUT_SCALE. Throws InputError if that is not a positive number.
Duration Scaled(Duration duration);

struct Wait {
  std::string what;  // Completes "waited 30 s for ...".
  std::function<bool()> ready;
  // Describes the state, for the message of an expired wait. Default: see describe_with().
  std::function<std::string()> last_seen;
  // Why `ready` can no longer come true, such as "the agent exited with 1"; otherwise empty.
  // A reason ends the scenario as FAIL.
  std::function<std::string()> hopeless;
  // Files or folders (with all below them), which need not exist yet.
  std::vector<std::filesystem::path> paths;
  // Each wakes the wait once, when it first becomes readable, as a pidfd does.
  std::vector<int> descriptors;
  // Before scaling. Never reaches past the scenario's deadline. Default: the Waiter's own.
  std::optional<Duration> timeout;
};

// One for each scenario; wait on the test's thread only. Deadlines are off while a debugger is
// attached.
class Waiter {
 public:
  static constexpr Duration kDefaultTimeout = std::chrono::seconds(30);

  // `budget`, before scaling, bounds all waits together.
  Waiter(Timeline& timeline, Duration budget);
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;
  ~Waiter();

  // Returns once `wait.ready` holds. Otherwise throws Halt: UNTESTED on expiry, saying what was
  // awaited, for how long and what was last seen; or what `hopeless` or a guard found.
  void until(const Wait& wait);
  // The same, but expiry returns false. Only the wait's own timeout counts as that: the end of
  // the scenario's budget is still UNTESTED.
  [[nodiscard]] bool within(const Wait& wait);

  // Call after any state that a wait may read has changed. Any thread.
  void notify();

  Timeline& timeline();

  // The rest is internal.

  // For teardown: never throws Halt, and heeds neither guards, the budget nor a debugger.
  [[nodiscard]] bool briefly(const Wait& wait);
  // A check that ends any wait early with its finding, such as a request off the script.
  void guard_with(std::function<std::optional<Finding>()> guard);
  // What an expired wait adds to its own `last_seen`.
  void describe_with(std::function<std::string()> describe);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
