// Puts the rows that a run's results carry back together into their release matrices.
#pragma once

#include <string>
#include <vector>

#include "report/merge.h"

namespace qa::report {

struct MatrixTable {
  // "matrix.md: 14 discovered / 12 rows driven / 0 untested, on older-pi 0.80.10, pi 1.10.0"
  std::string summary;
  Json table;  // A section of the kind "table", with a column for each host.
};

std::vector<MatrixTable> MatricesOf(const MergedRun& run);

}  // namespace qa::report
