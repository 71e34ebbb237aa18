// Runs GoogleTest's tests, with an Attempt around each scenario.
#pragma once

#include <vector>

#include "budgets/budgets.h"
#include "scenario/registry.h"

namespace qa {

// Returns the program's exit code.
int RunWithAttempts(ScenarioTests instances, LaneContext lane, std::vector<Budget> budgets);

}  // namespace qa
