#include "evidence/stored_plan.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "report/output_paths.h"
#include "report/stored_run.h"
#include "report/summary.h"
#include "support/message_of.h"

namespace qa::report {
namespace {

using testing::HasSubstr;

class PlannedRun : public test::StoredRun {
 public:
  void store_plan(int repeat_count, const std::string& shard = "run") const {
    std::filesystem::create_directories(path() / shard);
    StorePlan({.id = "r1", .folder = path() / shard}, {{"A.B/pi", "task", "pi"}}, repeat_count);
  }
  void add_attempt(const std::string& outcome) {
    add("A.B/pi", outcome, {{"attempt", ++attempt_count_}});
  }
  std::string get_decision() const { return NameOf(Judge(merge()).decision); }

 private:
  int attempt_count_ = 0;
};

class StoredPlanTest : public testing::Test, public PlannedRun {};

TEST(Repeats, GiveTheSameVerdictInAnyOrder) {
  using Outcomes = std::vector<std::string>;
  const std::vector<std::pair<Outcomes, std::string>> cases = {
      {{"FAIL", "PASS", "PASS"}, "DO-NOT-SHIP"},
      {{"FAIL", "PASS", "UNTESTED"}, "DO-NOT-SHIP"},
      {{"PASS", "SKIPPED", "UNTESTED"}, "INCONCLUSIVE"},
      {{"PASS", "PASS", "SKIPPED"}, "SHIP-WITH-CAVEATS"},
      {{"PASS", "PASS", "PASS"}, "SHIP"}};
  for (auto [outcomes, expected] : cases) {
    do {
      PlannedRun run;
      run.add("A.Other/pi", "PASS");
      run.store_plan(3);
      for (const std::string& outcome : outcomes) run.add_attempt(outcome);
      EXPECT_EQ(run.get_decision(), expected) << testing::PrintToString(outcomes);
    } while (std::ranges::next_permutation(outcomes).found);
  }
}

TEST_F(StoredPlanTest, ALaterInvocationIsStillARetry) {
  store_plan(2);
  add_attempt("FAIL");
  add_attempt("PASS");
  store_plan(1);
  add_attempt("PASS");
  EXPECT_EQ(get_decision(), "SHIP-WITH-CAVEATS");
}

TEST_F(StoredPlanTest, MissingRepeatsAreInconclusiveAndHideNoFailure) {
  store_plan(3);
  add_attempt("PASS");
  const MergedRun run = merge();
  EXPECT_THAT(VerdictText(run, Judge(run)), HasSubstr("the run ended after 1 of 3 repeats"));
  EXPECT_EQ(get_decision(), "INCONCLUSIVE");
  add_attempt("FAIL");
  EXPECT_EQ(get_decision(), "DO-NOT-SHIP");
  EXPECT_EQ(merge().scenarios.at(0).attempts.size(), 2);
}

TEST_F(StoredPlanTest, NeitherAnEarlierPassNorAnotherRunFulfilsAPlan) {
  add("A.B/pi", "PASS", {{"started_at", "2020-01-01T00:00:00Z"}});
  store_plan(1);
  EXPECT_EQ(get_decision(), "INCONCLUSIVE");
  add("A.B/pi", "PASS", {{"attempt", 2}, {"run", "r2"}});
  EXPECT_EQ(Judge(merge({.run = "r1"})).decision, Decision::kInconclusive);
  EXPECT_EQ(Judge(merge({.run = "r2"})).decision, Decision::kShip);
}

TEST_F(StoredPlanTest, ARetryOnAnotherMachineCompletesAnInterruptedRun) {
  store_plan(1, "interrupted");
  add("A.B/pi", "PASS", {{"started_at", "2999-01-01T00:00:00Z"}});
  EXPECT_EQ(get_decision(), "SHIP");
}

TEST_F(StoredPlanTest, ADamagedOrNewerPlanIsRefusedByName) {
  for (const char* content : {"{", "[]", R"({"run": "r1"})", R"({"schema": 2})"}) {
    write("run/qa-plan.1.json", content);
    EXPECT_THAT(test::MessageOf<InputError>([&] { merge(); }), HasSubstr("qa-plan.1.json"));
  }
}

TEST_F(StoredPlanTest, APartialRerunKeepsTheFailingVerdictFile) {
  const auto store_verdict = [&](const std::string& run_id) {
    const MergedRun run = merge({.run = run_id});
    return write(ChooseVerdictFile(path() / "run", run), VerdictText(run, Judge(run))).filename();
  };
  add("A.Good/pi", "PASS");
  add("A.Bad/pi", "FAIL");
  EXPECT_EQ(store_verdict("r1"), "verdict.txt");
  EXPECT_EQ(store_verdict("r1"), "verdict.txt");
  add("A.Bad/pi", "PASS", {{"run", "r2"}, {"attempt", 2}});
  EXPECT_EQ(store_verdict("r2"), "verdict-2.txt");
  add("A.Good/pi", "PASS", {{"run", "r2"}, {"attempt", 2}});
  EXPECT_EQ(store_verdict("r2"), "verdict.txt");
}

}  // namespace
}  // namespace qa::report
