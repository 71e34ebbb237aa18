#pragma once

#include "process/containment.h"
#include "qa/target.h"

namespace qa {

// Adds what must be protected from the target, and what it needs to run.
void Contain(const Target& target, Containment& containment);

}  // namespace qa
