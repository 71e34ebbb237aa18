#pragma once

#include "qa/scenario.h"

namespace qa {

// Ends the scenario as SKIPPED unless the program is on the sandbox's PATH.
inline void RequireProgram(const std::string& name) {
  if (Scenario::processes().run({{"sh", "-c", "command -v \"$0\"", name}}).out().empty())
    Scenario::skip("it needs " + name + ". Run: scripts/install-packages runtime");
}

}  // namespace qa
