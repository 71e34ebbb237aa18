#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "attempt/witnessing.h"
#include "base/mutants.h"
#include "budgets/budgets.h"
#include "cost/round.h"
#include "parity/oracle.h"
#include "qa/lane.h"
#include "scenario/registry.h"

namespace qa {
namespace {

struct Contender {
  const Configuration* configuration = nullptr;
  Target build;
  bool is_oracle = false;
};

std::vector<Budget> BudgetsOf(const std::string& scenario) {
  std::vector<Budget> budgets = LaneBudgets(internal::Lane().budgets, DeclaredNames());
  std::erase_if(budgets, [&](const Budget& budget) { return !budget.covers(scenario); });
  return budgets;
}

// Returns false once a round has had a finding: its samples would measure something else.
bool Play(const Contender& contender, int number) {
  Attempt& attempt = Attempt::current();
  const SampleCell place = {"", contender.configuration->name, contender.is_oracle};
  std::map<std::string, Round::Value> values;
  const bool clean =
      attempt.play({contender.build, fmt::format("{}, round {}", place.series(), number),
                    contender.is_oracle, /*repetition=*/number > 0},
                   [&] {
                     Round round(attempt.waiter(), /*detailed=*/number == 0);
                     contender.configuration->run(round);
                     values = round.values();
                   });
  if (!clean || number == 0) return clean;
  for (const auto& [metric, value] : values) {
    const std::string name = SampleCell{metric}.section();
    Json section = attempt.sections().value(name, Json());
    if (section.is_null()) section = {{"kind", "samples"}, {"title", metric}, {"unit", value.unit}};
    section["series"][place.series()].push_back(value.number);
    attempt.set_section(name, std::move(section));
  }
  return true;
}

Json Percentiles(const Json& sections) {
  Json rows = Json::array();
  for (const Json& section : sections) {
    if (section.at("kind") != "samples") continue;
    for (const auto& [name, samples] : section.at("series").items()) {
      rows.push_back({section.at("title"), name, samples.size(),
                      std::round(NearestRank(samples, 50) * 10) / 10,
                      std::round(NearestRank(samples, 95) * 10) / 10, section.at("unit")});
      if (samples.size() >= kFewestSamples) continue;
      Attempt::current().report(
          {Outcome::kUntested, Layer::kHarness,
           fmt::format("a series has {} samples, and needs {}", samples.size(), kFewestSamples)});
    }
  }
  if (rows.empty()) Untested("nothing was measured", Layer::kHarness);
  return {{"kind", "table"},
          {"title", "Measurements"},
          {"columns", {"Metric", "Series", "Samples", "p50", "p95", "Unit"}},
          {"rows", rows}};
}

Json WithTenfoldSamples(const SampleCell& cell, Json sections) {
  for (Json& sample : sections[cell.section()]["series"][cell.series()])
    sample = 10 * sample.get<double>();
  return sections;
}

void Enforce(const std::vector<Budget>& budgets) {
  Attempt& attempt = Attempt::current();
  Json rows = Json::array();
  for (const Budget& budget : budgets) {
    const BudgetCheck check =
        Mutates(kCostsGrow)
            ? CheckBudget(budget, WithTenfoldSamples(budget.cell, attempt.sections()))
            : CheckBudget(budget, attempt.sections());
    const std::string name = "the budget " + Dump(budget.name);
    rows.push_back({budget.name, ToString(check.outcome), check.account});
    if (check.outcome == Outcome::kUntested) {
      attempt.report(
          {Outcome::kUntested, Layer::kHarness, name + " cannot be judged: " + check.account});
    } else {
      Witness(attempt.assignment().place, budget.name,
              {check.measured, check.outcome == Outcome::kPass, fmt::format("is <= {}", budget.max),
               check.account});
    }
  }
  if (rows.empty()) return;
  attempt.set_section("budgets", {{"kind", "table"},
                                  {"title", "Budgets"},
                                  {"columns", {"Budget", "Outcome", "Figures"}},
                                  {"rows", rows}});
}

}  // namespace

void Measure(const std::vector<Configuration>& configurations, MeasureOptions options) {
  Attempt& attempt = Attempt::current();
  const std::vector<Budget> budgets = BudgetsOf(attempt.assignment().name);
  const std::optional<Target> oracle =
      options.builds == Builds::kTargetAndOracle ? FindOracle() : std::nullopt;
  std::vector<Contender> contenders;
  std::set<std::string> names;
  for (const Configuration& configuration : configurations) {
    if (!names.insert(configuration.name).second)
      throw HarnessError("two configurations are named " + Dump(configuration.name));
    contenders.push_back({&configuration, ScenarioParts::target()});
    if (oracle) contenders.push_back({&configuration, *oracle, true});
  }
  for (int round = 0; round <= options.rounds; ++round) {
    for (const Contender& contender : contenders) {
      if (!Play(contender, round)) return;
    }
    // Only the first round's witnesses are kept, so only a mutant of the budgets needs more.
    if (PlaysAMutant() && !IsMutant(kCostsGrow)) return;
    std::ranges::reverse(contenders);  // So that none always follows the same other.
  }
  attempt.set_section("measurements", Percentiles(attempt.sections()));
  Enforce(budgets);
}

}  // namespace qa
