// What a reader of a failure looks for first.
#pragma once

#include "attempt/stage.h"

namespace qa {

// The newest tool result that the model was sent, and the end of the agent's stderr, each on a new
// line. It leaves out what `cause` quotes already.
std::string LastWords(Stage& stage, const std::string& cause);

}  // namespace qa
