// The run as a table of scenarios by targets.
#pragma once

#include <string>
#include <vector>

#include "report/verdict.h"

namespace qa::report {

struct GridRow {
  std::string lane;
  std::string name;
  std::vector<const ScenarioHistory*> cells;  // One for each column; null where not applicable.
  Standing worst = Standing::kPass;
};

struct Grid {
  std::vector<std::string> columns;  // Target names, and last "" if a scenario has no target.
  std::vector<GridRow> rows;         // Worst first, then by lane and name.
};

// Points into `run`.
Grid GridOf(const MergedRun& run);

}  // namespace qa::report
