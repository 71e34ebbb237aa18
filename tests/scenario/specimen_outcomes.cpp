// One scenario for each row of the outcome table. outcome_test.py says how each must end.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

constexpr Duration kShort(50);

QA_SCENARIO(Ends, Passing, .needs = {"talk"}) {
  const std::string answer = token("answer");
  mock().conversation("main", FirstPrompt("hello")).then(Say(answer));
  observe("a remark", 7);
  QA_WITNESS("the answer", agent().run("hello").answer(), Eq(answer));
}

QA_SCENARIO(Ends, WitnessingZeroAndFalse, .runs = Runs::kWithoutTarget) {
  QA_WITNESS("zero", 0, Eq(0));
  QA_WITNESS("false", false, IsFalse());
}

QA_SCENARIO(Ends, WithFailedWitness) { QA_WITNESS("the sum", 41, Eq(42)); }

QA_SCENARIO(Ends, WithOtherText) {
  const std::vector<std::string> words = {"no"};
  QA_WITNESS("the words", words, ElementsAre(AnyOf(Eq("yes"), Eq("0xf pointing to \"x\""))));
  QA_WITNESS_WITHIN("the word", kShort, words.front(), Eq("a pointing to "));
}

QA_SCENARIO(Ends, WithFailedExpect) {
  QA_WITNESS("fine", 1, Eq(1));
  EXPECT_EQ(1 + 1, 3);
}

QA_SCENARIO(Ends, WithHostileText) {
  QA_WITNESS("the text", std::string("\x1b[2J ]]> <b> \xff [  SKIPPED ]"), Eq(""));
  Fail("\x01\x1b[2J\xff");
}

QA_SCENARIO(Ends, WithOnlyExpect) { EXPECT_EQ(1 + 1, 2); }

QA_SCENARIO(Ends, WithEmptyWitnesses) {
  QA_WITNESS("text", std::string(), IsEmpty());
  QA_WITNESS("list", std::vector<Exit>(), IsEmpty());
  QA_WITNESS("object", Json::object(), Eq(Json::object()));
  QA_WITNESS("nothing", std::optional<int>(), Eq(std::nullopt));
}

QA_SCENARIO(Ends, WithExpiredWait) {
  QA_WITNESS("fine", 1, Eq(1));
  Gate& shut = mock().gate("shut");
  mock().conversation("main").then(Say("late").after(shut)).then(Say("unused"));
  agent().start("hello");
  wait_for_held(shut);
  waiter().until({.what = "a miracle", .ready = [] { return false; }, .timeout = kShort});
}

QA_SCENARIO(Ends, OutOfTime, .timeout = kShort, .runs = Runs::kWithoutTarget) {
  wait_for_file("never.txt");
}

QA_SCENARIO(Ends, FailingThenExpiring) {
  QA_WITNESS("the sum", 41, Eq(42));
  waiter().until({.what = "a miracle", .ready = [] { return false; }, .timeout = kShort});
}

QA_SCENARIO(Ends, MissingADeadline) {
  QA_WITNESS_WITHIN("in time", kShort, sandbox().read("x"), Eq("y"));
}

QA_SCENARIO(Ends, MeetingADeadline, .runs = Runs::kWithoutTarget) {
  processes().spawn({{"sh", "-c", "printf y > x"}});
  QA_WITNESS_WITHIN("in time", std::chrono::seconds(60), sandbox().read("x"), Eq("y"));
}

QA_SCENARIO(Ends, WithAgentDyingInAWait) {
  agent().start("crash");
  wait_for_held(mock().gate("never reached"));
}

QA_SCENARIO(Ends, OffTheScript) {
  mock().conversation("main", FirstPrompt("hello")).then(Say("hi"));
  agent().run("goodbye");
}

QA_SCENARIO(Ends, WithUnusedStep) {
  mock().conversation("main").then(Say("hi")).then(Say("never asked for"));
  QA_WITNESS("the answer", agent().run("hello").answer(), Eq("hi"));
}

QA_SCENARIO(Ends, WithBrokenHarness) {
  QA_WITNESS("fine", 1, Eq(1));
  throw HarnessError("the harness broke");
}

QA_SCENARIO(Ends, WithAMistakeOfItsOwn) {
  QA_WITNESS("fine", 1, Eq(1));
  target().shell("true");
}

QA_SCENARIO(Ends, ThroughACatchAll) {
  QA_WITNESS("fine", 1, Eq(1));
  try {
    Fail("not to be swallowed");
  } catch (const std::exception&) {
    return;
  }
}

QA_SCENARIO(Ends, LackingACapability, .needs = {"shell"}) { ADD_FAILURE(); }
QA_SCENARIO(Ends, BySkip) { skip("no database. Run: start-database"); }
QA_SCENARIO(Ends, ByGoogleTestSkip) { GTEST_SKIP() << "not today"; }
QA_SCENARIO(Ends, ByCrash) { _exit(70); }

QA_SCENARIO(Known, Shows) { QA_WITNESS("the sum", 41, Eq(42)); }
QA_SCENARIO(Known, IsGone) {
  mock().conversation("main").then(Say("42"));
  QA_WITNESS("the sum", agent().run("add").answer(), Eq("42"));
}
QA_SCENARIO(Known, ComesAndGoes) {
  mock().conversation("main").then(Say("42"));
  QA_WITNESS("the sum", agent().run("add").answer(), Eq("42"));
}
QA_SCENARIO(Known, IsForAnotherVersion) { QA_WITNESS("the sum", 41, Eq(42)); }

QA_SCENARIO(Known, HasAnotherCauseToo) {
  QA_WITNESS("the sum", 41, Eq(42));
  QA_WITNESS("the product", std::string("the sum"), Eq(""));
}

QA_SCENARIO(Known, IsAGuard) {
  QA_WITNESS("it forked", processes().run({{"sh", "-c", "tail -f /dev/null & echo forked"}}).out(),
             Eq("forked\n"));
}

}  // namespace
}  // namespace qa
