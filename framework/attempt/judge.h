// The outcome table.
#pragma once

#include <optional>

#include "attempt/known_defects.h"
#include "evidence/result.h"

namespace qa {

// Why these witnesses cannot make a PASS, even if all of them held.
std::optional<Finding> LackOfWitness(const std::vector<WitnessRecord>& witnesses);

bool HasShown(const KnownDefect& defect, const std::vector<Finding>& findings);

// Sets the outcome, the reason and `known` from the result's findings.
void Judge(Result& result, const std::vector<KnownDefect>& defects);

}  // namespace qa
