// The ways in which scenarios fit into a GoogleTest suite. See listing_test.py.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

TEST(Forms, PlainTestBesideScenarios) { EXPECT_THROW(ScenarioParts::sandbox(), HarnessError); }

// What the agent answers when its model says `number`.
int Relayed(int number) {
  ScenarioParts::mock().conversation("main").then(Say(std::to_string(number)));
  return std::stoi(ScenarioParts::agent().run("count").answer());
}

const Cases<int> kNumbers = {{"one", 1}, {"minus-one", -1, {"talk"}}};
QA_SCENARIO_P(Forms, Parameterised, kNumbers) {
  QA_WITNESS("the case", Relayed(param()), AnyOf(1, -1));
}

QA_SCENARIO(Forms, Described, .tags = {"slow", "nightly"}, .ports = {18431}, .sockets = {"shared"},
            .timeout = std::chrono::seconds(200), .alone = true) {
  QA_WITNESS("the answer", Relayed(1), Eq(1));
}

QA_SCENARIO(Forms, OptedInto, .opt_in = "outward") { QA_WITNESS("the answer", Relayed(1), Eq(1)); }
QA_SCENARIO(Forms, DISABLED_ForNow) { ADD_FAILURE(); }

// A fixture from before the suite had scenarios.
class Existing : public Test {
 protected:
  void SetUp() override { number = 5; }
  int number = 0;
};
TEST_F(Existing, PlainTest) { EXPECT_EQ(number, 5); }
QA_SCENARIO_F(Existing, Scenario) { QA_WITNESS("what SetUp did", Relayed(number), Eq(5)); }
QA_SCENARIO_FP(Existing, Cases, kNumbers) {
  QA_WITNESS("both", Relayed(number * param()), AnyOf(5, -5));
}

class OwnFixture : public Scenario {
 protected:
  void TearDown() override {
    QA_WITNESS("TearDown has the sandbox", sandbox().read(file), Eq("text"));
  }
  std::filesystem::path file = sandbox().write("made-by-constructor", "text");
};
QA_SCENARIO_F(OwnFixture, UsesTheParts, .runs = Runs::kWithoutTarget) {}
QA_SCENARIO_F(OwnFixture, IsNotBuiltWhenSkipped, .needs = {"telepathy"}) {}

class BrokenFixture : public Scenario {
 protected:
  BrokenFixture() { throw std::runtime_error("no fixture today"); }
};
QA_SCENARIO_F(BrokenFixture, NeverRuns) { ADD_FAILURE() << "the body ran"; }

}  // namespace
}  // namespace qa
