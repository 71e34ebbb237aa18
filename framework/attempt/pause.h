#pragma once

#include "attempt/stage.h"

namespace qa {

inline constexpr const char* kPauseVariable = "QA_PAUSE_ON_FAILURE";
inline constexpr Duration kLongestPause = std::chrono::hours(8);

// With that switch on, says how to open a shell in the sandbox, and holds the scenario with its
// model and agent alive until the user lets it go.
void PauseIfAsked(Stage& stage, Waiter& waiter);

}  // namespace qa
