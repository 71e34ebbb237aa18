// Judges the samples in a result's sections against budgets. schemas/budgets.schema.json.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "qa/mock/json.h"
#include "qa/outcome.h"

namespace qa {

inline constexpr std::size_t kFewestSamples = 20;

// The samples of one metric, in one configuration, on one build.
struct SampleCell {
  std::string metric;
  std::string configuration;
  bool on_oracle = false;

  // Where a result's sections have them.
  std::string section() const { return "samples: " + metric; }
  std::string series() const;
};

struct Budget {
  std::string name;
  std::string scenario;
  SampleCell cell;
  std::optional<SampleCell> control;
  int percentile = 50;
  double max = 0;

  bool covers(const std::string& result_name) const {
    return (result_name + "/").starts_with(scenario + "/");
  }
};

// Each file is a merge patch to those before it. Throws InputError.
std::vector<Budget> ReadBudgets(const std::vector<std::filesystem::path>& files);

// Those of a lane's file, if it has one, and of QA_BUDGETS. `scenarios` has each Suite.Name and
// Suite.Name/case of the lane. Throws InputError if a budget names none of them.
std::vector<Budget> LaneBudgets(const std::string& lane_file,
                                const std::vector<std::string>& scenarios);

// Why a result that a budget covers cannot pass, if its scenario never measured. Else empty.
std::string UnenforcedBudget(const std::vector<Budget>& budgets, const std::string& result_name,
                             const Json& sections);

struct BudgetCheck {
  Outcome outcome = Outcome::kUntested;
  double measured = 0;  // Unless it is UNTESTED.
  std::string account;  // The figures, or what is missing.
};

BudgetCheck CheckBudget(const Budget& budget, const Json& sections);

// The least sample that `percentile` per cent of them do not exceed. There must be one.
double NearestRank(std::vector<double> samples, int percentile);

}  // namespace qa
