// What a mutation run found out about the witnesses of a whole run.
#pragma once

#include <string>
#include <vector>

#include "report/merge.h"

namespace qa::report {

// How many were turned, and a line for each that was not and is no control. A witness is a place in
// the source, and counts as turned if it was on any target or in any case. Empty for another run.
std::vector<std::string> MutationNotes(const MergedRun& run);

}  // namespace qa::report
