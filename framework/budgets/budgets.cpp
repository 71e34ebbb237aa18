#include "budgets/budgets.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/schema.h"
#include "base/settings.h"
#include "base/text.h"
#include "schemas/budgets.schema.h"

namespace qa {
namespace {

struct Statistic {
  double value = 0;
  std::string unit;
  std::string lack;  // Why there is no value.
};

std::vector<std::string> MetricsIn(const Json& sections) {
  const std::string prefix = SampleCell().section();
  std::vector<std::string> metrics;
  for (const auto& [name, section] : sections.items()) {
    if (name.starts_with(prefix)) metrics.push_back(name.substr(prefix.size()));
  }
  return metrics;
}

Statistic StatisticOf(const SampleCell& cell, int percentile, const Json& sections) {
  const auto section = sections.find(cell.section());
  if (section == sections.end() || !section->is_object())
    return {.lack = "there are no samples of " + Dump(cell.metric) +
                    DidYouMean(cell.metric, MetricsIn(sections))};
  const Json series = section->value("series", Json());
  std::vector<double> samples;
  if (series.contains(cell.series())) {
    for (const Json& sample : series[cell.series()]) {
      if (sample.is_number()) samples.push_back(sample);
    }
  }
  if (samples.size() < kFewestSamples) {
    return {.lack = fmt::format("{} has {} samples for {}, and needs {}", Dump(cell.metric),
                                samples.size(), Dump(cell.series()), kFewestSamples)};
  }
  const Json unit = section->value("unit", Json());
  return {NearestRank(samples, percentile), unit.is_string() ? unit.get<std::string>() : ""};
}

}  // namespace

std::string SampleCell::series() const {
  if (configuration.empty()) return on_oracle ? "oracle" : "candidate";
  return on_oracle ? configuration + ", oracle" : configuration;
}

std::vector<Budget> ReadBudgets(const std::vector<std::filesystem::path>& files) {
  Json merged = {{"budgets", Json::object()}};
  for (const std::filesystem::path& file : files) {
    const Json patch = ReadJsonFile(file);
    CheckFormatVersion(patch, file);
    merged.merge_patch(patch);
    JsonSchema(Json::parse(kBudgetsSchema)).check(merged, file);
  }
  std::vector<Budget> budgets;
  for (const auto& [name, entry] : merged["budgets"].items()) {
    const SampleCell cell = {entry.at("metric"), entry.value("configuration", "")};
    Budget& budget = budgets.emplace_back(Budget{name, entry.at("scenario"), cell, std::nullopt,
                                                 entry.value("statistic", "p50") == "p95" ? 95 : 50,
                                                 entry.at("max")});
    if (!entry.contains("control")) continue;
    const Json& control = entry["control"];
    budget.control =
        SampleCell{control.value("metric", cell.metric),
                   control.value("configuration", cell.configuration), control.contains("oracle")};
  }
  return budgets;
}

std::vector<Budget> LaneBudgets(const std::string& lane_file,
                                const std::vector<std::string>& scenarios) {
  std::vector<std::filesystem::path> files;
  if (!lane_file.empty()) files.emplace_back(lane_file);
  if (const std::string patch = Variable("QA_BUDGETS"); !patch.empty())
    files.push_back(UserPath(patch));
  std::vector<Budget> budgets = ReadBudgets(files);
  for (const Budget& budget : budgets) {
    if (std::ranges::find(scenarios, budget.scenario) != scenarios.end()) continue;
    const std::string hint = DidYouMean(budget.scenario, scenarios);
    throw InputError(fmt::format(
        "{}: the budget {}: there is no scenario {}{}", Listed({files.begin(), files.end()}),
        Dump(budget.name), Dump(budget.scenario),
        hint.empty() ? " in this lane; name it as Suite.Name, without the target" : hint));
  }
  return budgets;
}

std::string UnenforcedBudget(const std::vector<Budget>& budgets, const std::string& result_name,
                             const Json& sections) {
  if (sections.contains("budgets")) return "";
  for (const Budget& budget : budgets) {
    if (budget.covers(result_name)) {
      return fmt::format("the budget {} was not judged, since the scenario did not call Measure()",
                         Dump(budget.name));
    }
  }
  return "";
}

BudgetCheck CheckBudget(const Budget& budget, const Json& sections) {
  const Statistic own = StatisticOf(budget.cell, budget.percentile, sections);
  if (!own.lack.empty()) return {.account = own.lack};
  double measured = own.value;
  std::string account = fmt::format("p{} of {} is {:.4g} {}", budget.percentile, budget.cell.metric,
                                    own.value, own.unit);
  if (budget.control) {
    const Statistic control = StatisticOf(*budget.control, budget.percentile, sections);
    if (!control.lack.empty()) return {.account = "its control: " + control.lack};
    if (control.value <= 0)
      return {.account = fmt::format("its control is {:.4g}, which gives no ratio", control.value)};
    measured /= control.value;
    account += fmt::format(", {:.3g} times the control's {:.4g}", measured, control.value);
  }
  return {measured <= budget.max ? Outcome::kPass : Outcome::kFail, measured,
          fmt::format("{}; the budget is {}", account, budget.max)};
}

double NearestRank(std::vector<double> samples, int percentile) {
  std::ranges::sort(samples);
  const std::size_t rank = (samples.size() * percentile + 99) / 100;
  return samples.at(std::max<std::size_t>(rank, 1) - 1);
}

}  // namespace qa
