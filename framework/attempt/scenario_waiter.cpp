#include "qa/scenario_waiter.h"

#include <utility>

namespace qa {

ScenarioWaiter::ScenarioWaiter(Timeline& events, Duration budget,
                               std::function<std::string()> stalled)
    : Waiter(events, budget), stalled_(std::move(stalled)) {}

void ScenarioWaiter::until(Wait wait) {
  if (!wait.hopeless) wait.hopeless = [&] { return why_hopeless(wait); };
  Waiter::until(wait);
}

std::string ScenarioWaiter::why_hopeless(const Wait& wait) {
  std::string why = stalled_();
  if (why.empty()) return why;
  Wait moment = wait;
  moment.timeout = Duration(500);
  return briefly(moment) ? "" : why;
}

}  // namespace qa
