// What the caller's variables mean for every attempt, whatever runs it.
#pragma once

#include "attempt/assignment.h"

namespace qa {

// Throws InputError for a wrong value, which would otherwise be a finding of each scenario.
void CheckAttemptSettings(const Installation& installation);

// After how long the process of an attempt may be killed. Its own deadline and teardown come first.
Duration TimeLimit(const Assignment& assignment);

}  // namespace qa
