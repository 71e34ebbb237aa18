#include "runner/grid_text.h"

#include <algorithm>

#include <fmt/core.h>

#include "report/grid.h"

namespace qa {
namespace {

std::string CellText(const report::ScenarioHistory* scenario, bool rates) {
  if (scenario == nullptr) return "-";
  std::string label = LabelOf(StandingOf(*scenario));
  if (!rates || scenario->outcome() == Outcome::kSkipped) return label;
  const auto passed =
      std::ranges::count(scenario->attempts, Outcome::kPass,
                         [](const report::Record& attempt) { return attempt.result.outcome; });
  const auto started = std::ranges::count_if(
      scenario->attempts, [](const report::Record& attempt) { return !attempt.folder.empty(); });
  return fmt::format("{}/{} {}", passed, started, label);
}

}  // namespace

std::string TableText(const std::vector<std::vector<std::string>>& rows,
                      const std::string& indent) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line = indent;
    for (std::size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:<{}}", row[column], widths[column] + 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string GridText(const report::MergedRun& run, bool rates) {
  const report::Grid grid = GridOf(run);
  std::vector<std::vector<std::string>> rows = {{""}};
  for (const std::string& target : grid.columns)
    rows[0].push_back(target.empty() ? "no agent" : target);
  for (const report::GridRow& row : grid.rows) {
    rows.push_back({row.name});
    for (const report::ScenarioHistory* cell : row.cells)
      rows.back().push_back(CellText(cell, rates));
  }
  return TableText(rows);
}

}  // namespace qa
