#include "cost/round.h"

#include <cmath>

#include <fmt/core.h>

#include "qa/scenario.h"

namespace qa {

Round::Round(Waiter& waiter, bool detailed)
    : waiter_(waiter), watching_(waiter.timeline(), [this, detailed](Event& event) {
        if (!detailed) event.detail = nullptr;
        const std::scoped_lock lock(mutex_);
        events_.push_back({event.row, event.kind, event.summary, nullptr, event.at});
      }) {}

void Round::add(const std::string& metric, double value, const std::string& unit) {
  if (!std::isfinite(value))
    throw HarnessError(fmt::format("the metric {} is {}", Dump(metric), value));
  if (!values_.emplace(metric, Value{value, unit}).second) {
    throw HarnessError(fmt::format("the metric {} was added twice in one round", Dump(metric)));
  }
}

Footprint Round::footprint(const std::string& label) {
  const Footprint sum = FootprintOf(ScenarioParts::processes());
  if (sum.rss_mib == 0) Untested(fmt::format("there is no process to measure for {}", Dump(label)));
  add(label + " rss", sum.rss_mib, "MiB");
  add(label + " pss", sum.pss_mib, "MiB");
  add(label + " threads", sum.threads, "");
  add(label + " descriptors", sum.descriptors, "");
  return sum;
}

Moment Round::mark(const std::string& name) {
  // The quotes keep one name from matching as a part of another.
  waiter_.timeline().record({"scenario", "mark", Dump(name)});
  return {"scenario", "mark", Dump(name)};
}

void Round::latency(const std::string& metric, const Moment& from, const Moment& to) {
  std::optional<Clock::time_point> start;
  std::optional<Clock::time_point> end;
  ScenarioParts::wait_until("both ends of " + Dump(metric), [&] {
    start = first(from, {});
    if (start) end = first(to, *start);
    return end.has_value();
  });
  if (start && end)
    add(metric, std::chrono::duration<double, std::milli>(*end - *start).count(), "ms");
}

std::optional<Clock::time_point> Round::first(const Moment& moment, Clock::time_point not_before) {
  const std::scoped_lock lock(mutex_);
  for (const Event& event : events_) {
    if (event.at >= not_before && (moment.row.empty() || moment.row == event.row) &&
        (moment.kind.empty() || moment.kind == event.kind) &&
        event.summary.find(moment.summary) != std::string::npos) {
      return event.at;
    }
  }
  return std::nullopt;
}

}  // namespace qa
