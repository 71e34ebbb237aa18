#include "attempt/known_defects.h"

#include <gmock/gmock.h>

#include "qa/mock/json.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa::test {
namespace {

TEST(KnownDefectsFile, AMistakeIsRefusedWithItsPlace) {
  const Scratch scratch;
  const Json entry = {
      {"scenario", "A.B"}, {"target", "pi"}, {"versions", {"1"}}, {"cause", "c"}, {"reason", "r"}};
  const std::vector<std::pair<Json, std::string>> mistakes = {
      {{{"reason", nullptr}}, "at /defects/0: Missing required property 'reason'"},
      {{{"cause", ""}}, "at /defects/0/cause"},
      {{{"version", "1"}}, "at /defects/0: unknown key 'version'"},
      {{{"observed", "("}}, R"(the entry for "A.B" has a mistake in "observed")"},
      {{{"observed", {{"d", "1"}}}}, R"(has "observed" for "d", which is none of its causes)"},
      {{{"target", nullptr}}, R"(needs either "target" or "candidate")"}};
  for (const auto& [patch, cause] : mistakes) {
    Json wrong = entry;
    wrong.merge_patch(patch);
    const auto file = scratch.write("known.json", Dump({{"defects", {wrong}}}));
    EXPECT_THAT(MessageOf<InputError>([&] { ReadKnownDefects(file); }),
                testing::AllOf(testing::StartsWith(file), testing::HasSubstr(cause)));
  }
}

TEST(KnownDefect, CoversOneScenarioAndNeverTheHarness) {
  const KnownDefect defect{"A.B", "pi", {"1.*"}, {{"the mail"}}, "r"};
  EXPECT_TRUE(defect.applies_to("A.B/case/pi", "pi", "1.10.0"));
  EXPECT_TRUE(defect.applies_to("A.B/pi@1.9.1", "pi@1.9.1", "1.9.1"));
  EXPECT_FALSE(defect.applies_to("A.B/pi@2.0.0", "pi@2.0.0", "2.0.0"));
  EXPECT_FALSE(defect.applies_to("A.Bigger/pi", "pi", "1.10.0"));
  EXPECT_TRUE(defect.predicts({Outcome::kFail, Layer::kProduct, "the mail is lost"}));
  EXPECT_FALSE(defect.predicts({Outcome::kFail, Layer::kHarness, "the mail is lost"}));
  EXPECT_FALSE(defect.predicts({Outcome::kUntested, Layer::kProduct, "waited for the mail"}));
}

TEST(KnownDefect, PredictsOnlyTheValueThatItNames) {
  const Scratch scratch;
  const auto file = scratch.write("known.json", R"({"defects": [{
      "scenario": "A.B", "target": "pi", "versions": ["*"], "reason": "It loses mail.",
      "cause": ["the mail", "outlived", "the count"],
      "observed": {"the mail": "^\\[\\]$", "outlived": "updater"}}]})");
  const KnownDefect defect = ReadKnownDefects(file).at(0);
  const auto predicts = [&](const std::string& cause, const std::string& observed) {
    return defect.predicts({Outcome::kFail, Layer::kProduct, cause, observed});
  };
  EXPECT_TRUE(predicts("the mail", "[]"));
  EXPECT_FALSE(predicts("the mail\n  expected: []", R"(["hi","hi"])"));
  EXPECT_TRUE(predicts("a process outlived the scenario: updater", ""));
  EXPECT_FALSE(predicts("a process outlived the scenario: tool", ""));
  EXPECT_TRUE(predicts("the count", "7"));
}

}  // namespace
}  // namespace qa::test
