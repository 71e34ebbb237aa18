#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "attempt/watching.h"
#include "qa/cost.h"

namespace qa {

// Collects the values of one round, and the events of the timeline while it lives.
class Round final : public Sample {
 public:
  struct Value {
    double number = 0;
    std::string unit;
  };

  // Unless `detailed`, events are stored without their content, or all rounds would not fit.
  Round(Waiter& waiter, bool detailed);

  void add(const std::string& metric, double value, const std::string& unit) override;
  Footprint footprint(const std::string& label) override;
  Moment mark(const std::string& name) override;
  void latency(const std::string& metric, const Moment& from, const Moment& to) override;

  const std::map<std::string, Value>& values() const { return values_; }

 private:
  std::optional<Clock::time_point> first(const Moment& moment, Clock::time_point not_before);

  Waiter& waiter_;
  std::map<std::string, Value> values_;
  std::mutex mutex_;  // For events_.
  std::vector<Event> events_;
  Watching watching_;
};

}  // namespace qa
