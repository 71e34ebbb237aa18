#include "wait/held_time.h"

#include <mutex>
#include <optional>

namespace qa {
namespace {

std::mutex held_time_mutex;
Clock::duration held_before{};
std::optional<Clock::time_point> held_since;

}  // namespace

Clock::time_point UnheldNow() {
  const std::scoped_lock lock(held_time_mutex);
  return held_since.value_or(Clock::now()) - held_before;
}

bool TimeIsHeld() {
  const std::scoped_lock lock(held_time_mutex);
  return held_since.has_value();
}

void SetTimeHeld(bool held) {
  const std::scoped_lock lock(held_time_mutex);
  const Clock::time_point now = Clock::now();
  if (held_since) held_before += now - *held_since;
  held_since = held ? std::optional(now) : std::nullopt;
}

}  // namespace qa
