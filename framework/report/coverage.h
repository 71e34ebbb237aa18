// What ran on each target, and what did not.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "report/merge.h"

namespace qa::report {

struct Coverage {
  // The names of scenarios, without the target, by the reason.
  using ByReason = std::map<std::string, std::vector<std::string>>;

  std::size_t ran = 0;
  ByReason skipped;
  ByReason not_applicable;

  // "12 ran, 3 not applicable, 1 skipped"
  std::string counts() const;
};

// By the target's name.
std::map<std::string, Coverage> CoverageOf(const MergedRun& run);
// The same as a section of the kind "table": a row for what ran, and one for each reason.
Json CoverageTable(const MergedRun& run);

}  // namespace qa::report
