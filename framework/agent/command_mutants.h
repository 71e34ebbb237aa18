// The mutants of the shell commands that a script has the model ask for.
#pragma once

#include "qa/process.h"
#include "qa/target.h"

namespace qa {

// Call on the test's thread.
Target::CommandChange CommandMutants(Processes& processes);

}  // namespace qa
