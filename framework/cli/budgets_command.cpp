#include <memory>
#include <set>

#include <fmt/core.h>

#include "base/text.h"
#include "budgets/budgets.h"
#include "cli/judging.h"
#include "report/text.h"

namespace qa::cli {
namespace {

struct BudgetsArguments {
  JudgingArguments judging;
  std::vector<std::string> files;
};

int JudgeStoredSamples(const BudgetsArguments& arguments) {
  const std::vector<Budget> budgets = ReadBudgets({arguments.files.begin(), arguments.files.end()});
  if (budgets.empty()) throw InputError("--budgets: there is no budget to judge by");
  const report::MergedRun run = arguments.judging.judge().run;
  std::vector<std::string> recorded;
  recorded.reserve(run.scenarios.size());
  for (const report::ScenarioHistory& scenario : run.scenarios)
    recorded.push_back(scenario.name.substr(0, scenario.name.find('/')));
  std::set<Outcome> outcomes;
  for (const Budget& budget : budgets) {
    const auto print = [&](const std::string& scenario, const BudgetCheck& check) {
      outcomes.insert(check.outcome);
      fmt::print("{:<8}  {} ({}): {}\n", ToString(check.outcome), report::OneLine(budget.name),
                 report::OneLine(scenario), report::OneLine(check.account));
    };
    bool found = false;
    for (const report::ScenarioHistory& scenario : run.scenarios) {
      if (!budget.covers(scenario.name)) continue;
      found = true;
      print(scenario.name, CheckBudget(budget, scenario.last().sections));
    }
    if (found) continue;
    print(budget.scenario,
          {.account = "the evidence has no record of it" + DidYouMean(budget.scenario, recorded)});
  }
  return outcomes.contains(Outcome::kFail) ? 1 : outcomes.contains(Outcome::kUntested) ? 3 : 0;
}

}  // namespace

Command BudgetsCommand() {
  const auto arguments = std::make_shared<BudgetsArguments>();
  return {
      "budgets",
      "Judge stored samples under other budgets. Exits 0 if all hold, 1 if one is missed, else 3",
      {{"DIR", &arguments->judging.folders, "Evidence folders", "DIR", true},
       {"--budgets", &arguments->files, "Budgets; each further file overrides those before", "FILE",
        true},
       {"--run", &arguments->judging.run, "Count only this run's records", "ID"}},
      [arguments] { return JudgeStoredSamples(*arguments); }};
}

}  // namespace qa::cli
