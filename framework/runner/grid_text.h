// Tables for the console.
#pragma once

#include <string>
#include <vector>

#include "report/merge.h"

namespace qa {

// Each row on a line after `indent`, with its columns lined up.
std::string TableText(const std::vector<std::vector<std::string>>& rows,
                      const std::string& indent = "");

// Scenarios by targets. With `rates`, a cell says how many of its attempts passed.
std::string GridText(const report::MergedRun& run, bool rates);

}  // namespace qa
