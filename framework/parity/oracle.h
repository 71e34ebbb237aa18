// The build with which a scenario's target is compared.
#pragma once

#include <optional>

#include "qa/target.h"

namespace qa {

// The target that QA_ORACLE names, or else the target file's "oracle", with the scenario's needs;
// nothing if neither names one. Ends the scenario as SKIPPED if it cannot run. Its version and
// digest become the observation "oracle".
std::optional<Target> FindOracle();

}  // namespace qa
