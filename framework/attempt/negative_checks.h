// A check that a result lacks some text also passes on the error text of a call that failed, where
// it shows nothing. Such a check leaves the scenario UNTESTED.
#pragma once

#include <string>

#include "attempt/witnessing.h"
#include "qa/action_result.h"

namespace qa {

// The finding for the witness `name`, which has only negative checks of `result`.
Finding DescribeVacuousCheck(const std::string& name, const ActionResult& result,
                             const std::string& remediation);

// For a witness of C++ that passed. If its matcher is negative and its value is the text of failed
// calls, the scenario must also ask ActionResult::failed(), or check that text positively.
void ReviewNegativeMatcher(const SourcePlace& source_location, const std::string& name,
                           const Comparison& comparison);

}  // namespace qa
