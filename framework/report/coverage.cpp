#include "report/coverage.h"

#include <fmt/core.h>

#include "base/text.h"

namespace qa::report {
namespace {

std::size_t ScenariosIn(const Coverage::ByReason& groups) {
  std::size_t count = 0;
  for (const auto& [reason, names] : groups) count += names.size();
  return count;
}

}  // namespace

std::string Coverage::counts() const {
  return fmt::format("{} ran, {} not applicable, {} skipped", ran, ScenariosIn(not_applicable),
                     ScenariosIn(skipped));
}

std::map<std::string, Coverage> CoverageOf(const MergedRun& run) {
  std::map<std::string, Coverage> targets;
  for (const ScenarioHistory& scenario : run.scenarios) {
    if (scenario.target.empty()) continue;
    Coverage& coverage = targets[scenario.target];
    if (scenario.outcome() == Outcome::kSkipped) {
      coverage.skipped[scenario.last().reason].push_back(scenario.row());
    } else if (!scenario.missing() && scenario.last().obstacle != Obstacle::kNeverStarted) {
      ++coverage.ran;
    }
  }
  for (const Inapplicable& gap : run.inapplicable)
    targets[gap.target].not_applicable[gap.reason].push_back(gap.scenario);
  return targets;
}

Json CoverageTable(const MergedRun& run) {
  Json rows = Json::array();
  for (const auto& [target, coverage] : CoverageOf(run)) {
    rows.push_back({target, "ran", coverage.ran, "", ""});
    for (const auto& [reason, names] : coverage.not_applicable)
      rows.push_back({target, "not applicable", names.size(), Excerpt(reason), Listed(names)});
    for (const auto& [reason, names] : coverage.skipped)
      rows.push_back({target, "skipped", names.size(), Excerpt(reason), Listed(names)});
  }
  return {{"kind", "table"},
          {"title", "Targets"},
          {"columns", {"Target", "State", "Scenarios", "Reason", "Which"}},
          {"rows", std::move(rows)}};
}

}  // namespace qa::report
