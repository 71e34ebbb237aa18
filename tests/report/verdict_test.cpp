#include "report/verdict.h"

#include <algorithm>
#include <array>
#include <random>

#include <gmock/gmock.h>

#include "report/stored_run.h"
#include "report/summary.h"
#include "support/message_of.h"

namespace qa::report {
namespace {

namespace fs = std::filesystem;
using test::MessageOf;
using test::PlannedTest;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class VerdictTest : public testing::Test, public test::StoredRun {
 protected:
  // The decision and the exit code, such as "SHIP 0".
  std::string decision() const {
    const Verdict verdict = Judge(merge(options_));
    return NameOf(verdict.decision) + " " + std::to_string(verdict.exit_code);
  }
  std::string text() const {
    const MergedRun run = merge(options_);
    return VerdictText(run, Judge(run));
  }
  std::string refusal() const {
    return MessageOf<InputError>([&] { merge(options_); });
  }
  void plan(std::initializer_list<Json> tests) {
    options_.plan = ReadPlan(write_plan(std::vector<Json>(tests)));
  }

  MergeOptions options_;
};

TEST_F(VerdictTest, EachRowOfTheTableOutranksThoseBelowIt) {
  add("A.Pass/pi", "PASS");
  EXPECT_EQ(decision(), "SHIP 0");
  add("A.Skip/pi", "SKIPPED");
  EXPECT_EQ(decision(), "SHIP-WITH-CAVEATS 2");
  for (const char* obstacle : {"named-target-missing", "registry-unreachable", "lane-unlisted"}) {
    add("A.Absent/codex", "SKIPPED", {{"obstacle", obstacle}});
    EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  }
  add("A.Absent/codex", "UNTESTED");
  EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  add("A.Host/pi", "UNTESTED", {{"obstacle", "host-will-not-start"}});
  EXPECT_EQ(decision(), "BLOCKED 3");
  add("A.Last/pi", "UNTESTED", {{"obstacle", "candidate-broken"}});
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1");
  add("A.Last/pi", "FAIL");
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1");
}

TEST_F(VerdictTest, ARunThatWitnessedNothingIsInconclusive) {
  EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  add("A.Skip/pi", "SKIPPED");
  add("A.Wait/pi", "UNTESTED");
  EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  EXPECT_THAT(text(), HasSubstr("nothing was witnessed"));
}

TEST_F(VerdictTest, AKnownFailIsACaveatUnlessStrict) {
  add("A.Bug/pi", "FAIL", {{"known", true}, {"known_reason", "drops mail"}});
  EXPECT_EQ(decision(), "SHIP-WITH-CAVEATS 2");
  EXPECT_THAT(text(), HasSubstr("FAIL, known  A.Bug/pi: drops mail"));
  options_.strict = true;
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1");
}

TEST_F(VerdictTest, APassSupersedesWhatWentBefore) {
  add("A.B/pi", "SKIPPED");
  add("A.B/pi", "PASS", {{"attempt", 2}});
  EXPECT_EQ(decision(), "SHIP 0");
  add("A.B/pi", "FAIL", {{"attempt", 9}});
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1");
  add("A.B/pi", "PASS", {{"attempt", 10}, {"started_at", "2020-01-01T00:00:00Z"}});
  EXPECT_EQ(decision(), "SHIP-WITH-CAVEATS 2") << "within a folder, numbers outrank the clock";
  EXPECT_THAT(text(), HasSubstr("PASS, flaky  A.B/pi: attempt 3 of 4 was FAIL"));
}

TEST_F(VerdictTest, NothingElseSupersedesAWorseAttempt) {
  add("A.Other/pi", "PASS");
  add("A.B/pi", "UNTESTED");
  add("A.B/pi", "SKIPPED", {{"attempt", 2}});
  add("A.B/pi", "FAIL", {{"attempt", 3}, {"known", true}});
  EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  add("A.B/pi", "FAIL", {{"attempt", 4}});
  add("A.B/pi", "UNTESTED", {{"attempt", 5}});
  add("A.B/pi", "SKIPPED", {{"attempt", 6}});
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1");
  EXPECT_THAT(text(), HasSubstr("attempt-4\n"));
  add("A.B/pi", "PASS", {{"attempt", 7}});
  add("A.B/pi", "SKIPPED", {{"attempt", 8}});
  EXPECT_THAT(text(), HasSubstr("PASS, flaky"));
}

TEST_F(VerdictTest, AllowingUntestedExcusesNothingThatNeverRan) {
  const auto lenient = [&] { return Judge(merge(options_), {}, ParseAllow("untested")).exit_code; };
  add("A.Hung/pi", "UNTESTED");
  EXPECT_EQ(lenient(), 3);
  add("A.Pass/pi", "PASS");
  EXPECT_EQ(lenient(), 2);
  add("A.Hung/pi", "UNTESTED", {{"obstacle", "never-started"}});
  EXPECT_EQ(lenient(), 3);
  add("A.Hung/pi", "UNTESTED");
  plan({PlannedTest("A.Hung/pi"), PlannedTest("A.Pass/pi"), PlannedTest("A.Lost/pi")});
  EXPECT_EQ(lenient(), 3);
}

TEST_F(VerdictTest, AnOutcomeThatItsOwnRecordBeliesIsRefused) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"PASS", R"({"witnesses": [{"name": "w", "observed": 1, "held": false}]})", "did not hold"},
      {"PASS", R"({"witnesses": null})", "no witness observed anything"},
      {"PASS", R"({"witnesses": [{"observed": "", "held": true}]})", "no witness observed"},
      {"PASS", R"({"findings": [{"outcome": "UNTESTED", "layer": "harness", "cause": "c"}]})",
       "it has a finding"},
      {"SKIPPED", R"({"findings": [{"outcome": "FAIL", "layer": "product", "cause": "c"}]})",
       "a finding that is FAIL"}};
  for (const auto& [outcome, members, why] : cases) {
    add("A.B/pi", outcome, Json::parse(members));
    EXPECT_THAT(refusal(), AllOf(HasSubstr("attempt-1/result.json: "), HasSubstr(why)));
  }
}

TEST_F(VerdictTest, NoResultFileHidesWhatIsBelowIt) {
  add("A.Pass/pi", "PASS");
  add("A.Fail/pi", "FAIL", {}, "attempt-2");
  for (const char* foreign : {"{", R"({"schema": 7, "ok": true})"}) {
    write("result.json", foreign);
    write("attempt-2/result.json", foreign);
    EXPECT_THAT(text(), HasSubstr("1 PASS, 1 FAIL, 0 UNTESTED"));
  }
  write("attempt-2/result.json", Dump(test::ResultJson("A.Top/pi", "PASS")));
  EXPECT_THAT(text(), HasSubstr("2 PASS, 1 FAIL, 0 UNTESTED"));
}

TEST_F(VerdictTest, ACacheIsNoEvidence) {
  add("A.Pass/pi", "PASS");
  write("run/.cache/shared/package/attempt-1/result.json", "{");
  write("run/.qa-lanes-cache/shared/package/attempt-1/result.json", "{");
  EXPECT_EQ(decision(), "SHIP 0");
}

TEST_F(VerdictTest, ATargetIsMissingUnlessAnotherMachineRanIt) {
  add("A.B/codex", "PASS",
      Json::parse(R"({"missing_targets": [{"target": "pi", "reason": "gone"}]})"));
  EXPECT_THAT(text(), HasSubstr("Verdict: INCONCLUSIVE\n  gone"));
  add("A.B/pi", "PASS", {}, "another machine");
  EXPECT_EQ(decision(), "SHIP 0");
}

TEST_F(VerdictTest, TwoVersionsBehindOneLauncherAreRefused) {
  add("A.A/pi", "PASS", {{"target", {{"version", ""}}}});
  add("A.B/pi", "PASS");
  EXPECT_EQ(decision(), "SHIP 0");
  add("A.C/pi", "PASS", {{"target", {{"version", "1.1"}}}});
  EXPECT_THAT(refusal(), HasSubstr("version 1.1 in"));
}

TEST_F(VerdictTest, StartTimesOrderTheAttemptsOfDifferentMachines) {
  add("A.B/pi", "PASS", {{"started_at", "2026-12-25T17:00:05.500Z"}}, "a");
  add("A.B/pi", "FAIL", {{"started_at", "2026-12-25T17:00:05Z"}}, "b");
  EXPECT_EQ(decision(), "SHIP-WITH-CAVEATS 2");
  add("A.B/pi", "FAIL", {{"started_at", "2026-12-25T17:00:05.500Z"}}, "0");
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1") << "in a tie, the worse one decides";
}

TEST_F(VerdictTest, APassInAnotherLaneHidesNoFail) {
  add("A.B/pi", "FAIL");
  add("A.B/pi", "PASS", {{"attempt", 2}, {"lane", "team"}});
  EXPECT_EQ(decision(), "DO-NOT-SHIP 1");
}

TEST_F(VerdictTest, AStartRecordIsUntestedWhateverItClaims) {
  add("A.B/pi", "PASS", {{"finished", false}});
  EXPECT_THAT(text(), HasSubstr("UNTESTED     A.B/pi: the test process died or timed out"));
}

TEST_F(VerdictTest, ADamagedRecordIsUntestedAndNamesItsFile) {
  add("A.Other/pi", "PASS");
  add("A.B/x y/pi", "PASS");
  const fs::path file = add("A.B/x y/pi", "PASS", {{"attempt", 2}}) / "result.json";
  const std::string expected = "UNTESTED     A.B/x y/pi: damaged record: " + file.string();
  for (const char* content : {"", "{\"name\": ", "[]", "null", "{}", "\xFF\xFE{",
                              R"({"name": "A.B", "lane": "task", "outcome": "GREAT"})"}) {
    write(file, content);
    EXPECT_THAT(text(), AllOf(HasSubstr(expected), HasSubstr("2 discovered"))) << content;
  }
  fs::remove(file);
  EXPECT_THAT(text(), HasSubstr(expected));
}

TEST_F(VerdictTest, ADamagedRecordBelongsToItsPlannedScenario) {
  plan({PlannedTest("A.B/pi")});
  write("run/A.B@pi/attempt-1/result.json", "{");
  EXPECT_THAT(text(), AllOf(HasSubstr("1 discovered"), Not(HasSubstr("no record"))));
}

TEST_F(VerdictTest, ANewerSchemaIsRefused) {
  add("A.B/pi", "PASS", {{"schema", 2}});
  EXPECT_THAT(refusal(), HasSubstr("attempt-1/result.json: schema 2 is newer"));
}

TEST_F(VerdictTest, ARecordCountsOnceHoweverItIsReached) {
  add("A.B/pi", "PASS");
  fs::create_directory_symlink("run", path() / "latest");
  fs::create_directory_symlink("..", path() / "run/loop");
  fs::create_directory_symlink("gone", path() / "dangling");
  EXPECT_EQ(ReadRecords({path() / "run", path() / "latest/", path() / "run", path()}).size(), 1);
  add("A.B/pi", "PASS", {}, "downloaded twice");
  EXPECT_EQ(merge().scenarios.at(0).attempts.size(), 1);
}

TEST_F(VerdictTest, ALostShardIsInconclusive) {
  plan({PlannedTest("A.Ran/pi"), PlannedTest("A.Lost/codex")});
  add("A.Ran/pi", "PASS");
  EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  EXPECT_THAT(text(), AllOf(HasSubstr("UNTESTED     A.Lost/codex: planned, but has no record"),
                            HasSubstr("2 discovered (the plan's scenarios)")));
}

TEST_F(VerdictTest, APlanHoldsOnlyScenarios) {
  Json disabled = PlannedTest("A.Off/pi");
  disabled["properties"].push_back({{"name", "DISABLED"}, {"value", true}});
  plan({PlannedTest("A.B/one/pi"), PlannedTest("Plain.Test", ""), disabled,
        PlannedTest("qa-lanes.verdict", "verdict"), Json{{"name", "bare"}}});
  const Plan scenarios = options_.plan.value_or(Plan());
  ASSERT_EQ(scenarios.size(), 1);
  EXPECT_EQ(scenarios[0].target, "pi");
}

TEST_F(VerdictTest, OtherJsonIsNoPlan) {
  for (const char* content : {"[]", "{}", R"({"tests": 1})", R"({"tests": [{}]})",
                              R"({"version": {"major": 2}, "tests": []})"}) {
    EXPECT_THAT(MessageOf<InputError>([&] { ReadPlan(write("plan.json", content)); }),
                HasSubstr("plan.json: not a plan"));
  }
}

TEST_F(VerdictTest, ARecordOutsideThePlanIsRefused) {
  plan({PlannedTest("A.B/pi")});
  add("A.Extra/pi", "FAIL");
  EXPECT_THAT(refusal(), HasSubstr("the counts do not add up: A.Extra/pi"));
}

TEST_F(VerdictTest, YesterdaysRunNeverStandsIn) {
  plan({PlannedTest("A.Ran/pi"), PlannedTest("A.Lost/pi")});
  add("A.Ran/pi", "PASS");
  add("A.Lost/pi", "PASS", {{"run", "r0"}, {"target", {{"sha256", "older"}}}}, "old");
  write("old/A.Ran@pi/attempt-1/result.json", "damaged");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("mixes different runs"), HasSubstr("--run ID")));
  options_.run = "r1";
  EXPECT_EQ(decision(), "INCONCLUSIVE 3");
  EXPECT_THAT(text(), AllOf(HasSubstr("ignored 2 records of another run, r0"),
                            HasSubstr("1 PASS, 0 FAIL, 1 UNTESTED")));
}

TEST_F(VerdictTest, DifferentBinariesForOneTargetAreRefused) {
  add("A.A/pi", "SKIPPED", {{"target", {{"sha256", ""}}}});
  add("A.B/pi", "PASS");
  EXPECT_EQ(decision(), "SHIP-WITH-CAVEATS 2");
  add("A.C/pi", "PASS", {{"target", {{"sha256", "another"}}}});
  EXPECT_THAT(refusal(), HasSubstr("different binaries for the target pi"));
}

TEST_F(VerdictTest, SaysWhenTheWeakerTierWasUsed) {
  add("A.B/pi", "PASS", {{"isolation", {{"tier", "namespaces"}}}});
  add("A.D/pi", "PASS", {{"isolation", {{"tier", "landlock"}, {"why", "unshare is denied"}}}});
  EXPECT_THAT(text(), Not(HasSubstr("weaker")));
  add("A.C/pi", "PASS", {{"isolation", {{"tier", "reaper"}, {"why", "unshare is denied"}}}});
  EXPECT_THAT(text(), AllOf(HasSubstr("1 scenario ran in the weaker isolation tier"),
                            HasSubstr("unshare is denied")));
}

TEST(FailOn, TakesOnlyCaveats) {
  EXPECT_THAT(ParseFailOn(" Flaky, UNTESTED,"), ElementsAre(Standing::kUntested, Standing::kFlaky));
  EXPECT_THAT(MessageOf<InputError>([] { ParseFailOn("known,pass"); }),
              HasSubstr("\"pass\" is none of"));
}

// Draws each scenario's standing first and then attempts that have it, spread over machines.
struct RandomRun {
  explicit RandomRun(unsigned seed) : random(seed) {
    for (unsigned left = random() % 7; left > 0; --left) {
      const std::string name = "A.N" + std::to_string(left);
      const auto standing = static_cast<Standing>(std::min<std::size_t>(random() % 10, 5));
      plan.push_back({name, "task"});
      ++drawn[standing];
      if (standing == Standing::kUntested && random() % 2 == 0) continue;  // Its shard was lost.
      int attempts = 0;
      const auto attempt = [&](Outcome outcome, bool known) {
        const std::string time = "2026-12-25T17:00:0" + std::to_string(++attempts) + "Z";
        records.push_back(
            {{.name = name, .lane = "task", .outcome = outcome, .known = known, .started_at = time},
             "/machine-" + std::to_string(random()) + "/a/attempt-1"});
      };
      if (standing == Standing::kFlaky) attempt(Outcome::kUntested, false);
      while (standing != Standing::kPass && attempts < 5 && random() % 2 == 0) {
        // Only a PASS supersedes a worse attempt.
        const bool any = standing == Standing::kFail || standing == Standing::kFlaky;
        attempt(any ? static_cast<Outcome>(random() % 4) : Outcome::kSkipped, random() % 2 == 0);
      }
      constexpr std::array kLast = {Outcome::kFail, Outcome::kUntested, Outcome::kFail,
                                    Outcome::kPass, Outcome::kSkipped,  Outcome::kPass};
      attempt(kLast.at(static_cast<std::size_t>(standing)), standing == Standing::kKnown);
    }
    std::ranges::shuffle(records, random);
  }

  int exit_code() {
    using enum Standing;
    if (drawn[kFail] > 0) return 1;
    if (drawn[kUntested] > 0 || drawn[kPass] + drawn[kFlaky] + drawn[kKnown] == 0) return 3;
    return drawn[kPass] == plan.size() ? 0 : 2;
  }

  std::mt19937 random;
  Plan plan;
  std::vector<Record> records;
  std::map<Standing, std::size_t> drawn;
};

TEST(VerdictProperty, CountsAndExitCodeFollowFromTheStandingsInAnyOrder) {
  using enum Standing;
  std::set<int> exit_codes;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    RandomRun random(seed);
    auto& drawn = random.drawn;
    const MergedRun run = Merge(random.records, {random.plan});
    const Counts counts = Judge(run).counts;
    ASSERT_EQ(counts.pass + counts.fail + counts.untested + counts.skipped, random.plan.size());
    ASSERT_THAT(counts, testing::FieldsAre(drawn[kPass] + drawn[kFlaky],
                                           drawn[kFail] + drawn[kKnown], drawn[kUntested],
                                           drawn[kSkipped], drawn[kKnown], drawn[kFlaky]));
    ASSERT_EQ(Judge(run).exit_code, random.exit_code());
    const auto fatal = static_cast<Standing>(1 + seed % 4);
    ASSERT_EQ(Judge(run, {fatal}).exit_code, drawn[fatal] > 0 ? 1 : random.exit_code());
    exit_codes.insert(random.exit_code());
  }
  EXPECT_THAT(exit_codes, ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace qa::report
