// Witnesses of the current attempt, whatever compares their values.
#pragma once

#include <functional>
#include <string>

#include "attempt/assignment.h"

namespace qa {

struct Comparison {
  Json observed;
  bool held = false;
  std::string expected;     // "is equal to 42"
  std::string explanation;  // Of a mismatch; may be empty.
};

// Keeps it, and reports a mismatch as FAIL. Returns whether it held.
bool Witness(const SourcePlace& place, const std::string& name, const Comparison& comparison);
// Compares again on every event and file change in the project, until it holds. Ends the scenario
// as FAIL when the time is up, or nothing more can come of the agent.
void WitnessWithin(const SourcePlace& place, const std::string& name, Duration timeout,
                   const std::function<Comparison()>& compare);

}  // namespace qa
