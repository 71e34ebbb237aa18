// The Waiter as a scenario gets it: a wait ends when its agent has.
#pragma once

#include <functional>
#include <string>

#include "qa/wait.h"

namespace qa {

class ScenarioWaiter : public Waiter {
 public:
  // `stalled` says why nothing more can come of the agent, or is empty.
  ScenarioWaiter(Timeline& events, Duration budget, std::function<std::string()> stalled);

  // A wait that has no `hopeless` of its own ends as FAIL once the agent has failed, or has ended
  // and left nothing running. An end that the scenario waited for or caused does not count.
  void until(Wait wait);

  // The rest is internal.

  // That reason, unless `wait` comes true within the moment that the agent's last acts may take.
  std::string why_hopeless(const Wait& wait);

 private:
  std::function<std::string()> stalled_;
};

}  // namespace qa
