#include "budgets/budgets.h"

#include <numeric>

#include <gmock/gmock.h>

#include "support/caller_variable.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

using namespace testing;

std::vector<double> UpTo(int count) {
  std::vector<double> values(count);
  std::iota(values.rbegin(), values.rend(), 1);
  return values;
}

Json Stored(const Json& series) {
  return {{"samples: start", {{"unit", "ms"}, {"series", series}}}};
}

const Budget kAbsolute = {.cell = {"start"}, .percentile = 95, .max = 19};
const Budget kRatio = {.cell = {"start"}, .control = SampleCell{"start", "", true}, .max = 0.5};

TEST(Budgets, PercentilesAreByNearestRank) {
  EXPECT_EQ(NearestRank(UpTo(20), 50), 10);
  EXPECT_EQ(NearestRank(UpTo(20), 95), 19);
  EXPECT_EQ(NearestRank(UpTo(21), 50), 11);
  EXPECT_EQ(NearestRank(UpTo(21), 95), 20);
  EXPECT_EQ(NearestRank(UpTo(1), 50), 1);
}

TEST(Budgets, TheLimitItselfHoldsAndMoreFails) {
  EXPECT_THAT(CheckBudget(kAbsolute, Stored({{"candidate", UpTo(20)}})),
              FieldsAre(Outcome::kPass, 19, "p95 of start is 19 ms; the budget is 19"));
  EXPECT_EQ(CheckBudget(kAbsolute, Stored({{"candidate", UpTo(21)}})).outcome, Outcome::kFail);
  EXPECT_THAT(CheckBudget(kRatio, Stored({{"candidate", UpTo(20)}, {"oracle", UpTo(40)}})),
              FieldsAre(Outcome::kPass, 0.5, _));
  EXPECT_EQ(CheckBudget(kRatio, Stored({{"candidate", UpTo(20)}, {"oracle", UpTo(38)}})).outcome,
            Outcome::kFail);
}

TEST(Budgets, WhatIsMissingEmptyOrTooFewIsUntested) {
  const auto untested = [](const char* why) {
    return FieldsAre(Outcome::kUntested, _, HasSubstr(why));
  };
  EXPECT_THAT(CheckBudget(kAbsolute, Json::object()), untested("no samples"));
  EXPECT_THAT(CheckBudget({.cell = {"Start"}}, Stored({})), untested("did you mean \"start\"?"));
  EXPECT_THAT(CheckBudget(kAbsolute, Stored("damaged")), untested("0 samples"));
  EXPECT_THAT(CheckBudget(kAbsolute, Stored({{"candidate", std::vector<std::string>(20)}})),
              untested("0 samples"));
  EXPECT_THAT(CheckBudget(kAbsolute, Stored({{"candidate", UpTo(19)}})), untested("19 samples"));
  EXPECT_THAT(CheckBudget(kRatio, Stored({{"candidate", UpTo(20)}})), untested("its control"));
  EXPECT_THAT(
      CheckBudget(kRatio, Stored({{"candidate", UpTo(20)}, {"oracle", std::vector<int>(20)}})),
      untested("no ratio"));
}

std::string BudgetFor(const std::string& scenario) {
  return Dump(
      {{"budgets", {{"start", {{"scenario", scenario}, {"metric", "start"}, {"max", 1}}}}}});
}

TEST(Budgets, OneThatNamesNoScenarioOfTheLaneIsRefused) {
  const test::Scratch scratch;
  const auto read = [&](const std::string& scenario) {
    return LaneBudgets(scratch.write("own.json", BudgetFor(scenario)),
                       {"Cost.Start", "Cost.Start/cold"});
  };
  const auto refusal = [&](const std::string& scenario) {
    return test::MessageOf<InputError>([&] { read(scenario); });
  };
  EXPECT_THAT(read("Cost.Start/cold"), SizeIs(1));
  EXPECT_THAT(
      refusal("cost.Start"),
      EndsWith(
          R"(own.json: the budget "start": there is no scenario "cost.Start"; did you mean "Cost.Start"?)"));
  for (const char* scenario : {"Other.Thing", "Cost.Start/codex", "Start"})
    EXPECT_THAT(refusal(scenario), HasSubstr("name it as Suite.Name"));

  const test::CallerVariable patch("QA_BUDGETS",
                                   scratch.write("patch.json", BudgetFor("Cots.Start")).c_str());
  EXPECT_THAT(refusal("Cost.Start"), AllOf(HasSubstr("patch.json"), HasSubstr("did you mean")));
}

TEST(Budgets, OneWhoseScenarioNeverMeasuredIsNamed) {
  const std::vector<Budget> budgets = {{.name = "start", .scenario = "Cost.Start"}};
  EXPECT_THAT(UnenforcedBudget(budgets, "Cost.Start/codex", Json::object()),
              HasSubstr("\"start\" was not judged"));
  EXPECT_EQ(UnenforcedBudget(budgets, "Cost.Start/codex", {{"budgets", Json::object()}}), "");
  EXPECT_EQ(UnenforcedBudget(budgets, "Cost.StartAgain/codex", Json::object()), "");
}

}  // namespace
}  // namespace qa
