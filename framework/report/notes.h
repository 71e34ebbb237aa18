// What the sections of a run's results say about the run as a whole.
#pragma once

#include <string>
#include <vector>

#include "report/merge.h"

namespace qa::report {

// The counts of each matrix, each section of the kind "note", and the rules that matched nowhere.
std::vector<std::string> SectionNotes(const MergedRun& run);

}  // namespace qa::report
