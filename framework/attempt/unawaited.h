// An agent that the scenario started and did not wait for must not fail unnoticed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "attempt/stage.h"

namespace qa {

// Gives the processes of the stage's `agents` that still run a short time to end. Then returns
// FAIL if one has failed, and UNTESTED if one was never seen to do anything.
std::optional<Finding> SettleUnawaited(Stage& stage, const std::vector<const Agent*>& agents);

// Why nothing more can come of the stage's agent; empty while something can.
std::string WhyStalled(Stage& stage);

}  // namespace qa
