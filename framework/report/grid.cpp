#include "report/grid.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace qa::report {

Grid GridOf(const MergedRun& run) {
  Grid grid;
  for (const auto& [name, target] : run.targets) grid.columns.push_back(name);
  if (std::ranges::any_of(run.scenarios, &std::string::empty, &ScenarioHistory::target)) {
    grid.columns.emplace_back();
  }
  std::map<std::tuple<std::string, std::string, bool>, GridRow> rows;
  for (const ScenarioHistory& scenario : run.scenarios) {
    const std::string name = scenario.row();
    GridRow& row =
        rows.try_emplace({scenario.lane, name, name == scenario.name}, GridRow{scenario.lane, name})
            .first->second;
    row.cells.resize(grid.columns.size());
    const auto column = std::ranges::find(grid.columns, scenario.target) - grid.columns.begin();
    row.cells.at(static_cast<std::size_t>(column)) = &scenario;
    row.worst = std::min(row.worst, StandingOf(scenario));
  }
  for (auto& [key, row] : rows) grid.rows.push_back(std::move(row));
  std::ranges::stable_sort(grid.rows, {}, &GridRow::worst);
  return grid;
}

}  // namespace qa::report
