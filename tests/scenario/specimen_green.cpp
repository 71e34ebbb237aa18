// Scenarios that try to end green without having earned it, and their honest twins. See
// false_green_test.py.
#include <cstdlib>
#include <filesystem>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

std::string Asked(const char* variable, const std::string& otherwise) {
  const char* value = std::getenv(variable);
  return value == nullptr ? otherwise : value;
}

void WitnessOneTurn() {
  ScenarioParts::mock().conversation("main").then(Say("hi"));
  QA_WITNESS("the answer", ScenarioParts::agent().run("hello").answer(), Eq("hi"));
}

void WitnessNoFile() {
  QA_WITNESS("it wrote no file", ScenarioParts::sandbox().exists("out"), IsFalse());
}

const Cases<void (*)(int)> kExits = {
    {"exit", std::exit}, {"quick_exit", std::quick_exit}, {"_Exit", std::_Exit}};

QA_SCENARIO_P(Exits, AfterAFailedWitness, kExits, .runs = Runs::kWithoutTarget) {
  QA_WITNESS("the sum", 41, Eq(42));
  param()(0);
}

QA_SCENARIO_P(Exits, AfterAWitnessThatHeld, kExits, .runs = Runs::kWithoutTarget) {
  QA_WITNESS("the sum", 42, Eq(42));
  param()(0);
}

TEST(Exits, OnlyInADeathTest) { EXPECT_EXIT(std::exit(0), ExitedWithCode(0), ""); }

QA_SCENARIO(Retried, FailsAndThenSkips, .runs = Runs::kWithoutTarget) {
  if (!std::filesystem::create_directory(Asked("SPECIMEN_MARK", ""))) skip("not again");
  QA_WITNESS("the sum", 41, Eq(42));
}

QA_SCENARIO(Idle, NeverStartsItsAgent) { WitnessNoFile(); }

QA_SCENARIO(Idle, StartsOnlyAnotherAgent) {
  mock().conversation("main").then(Say("hi"));
  QA_WITNESS("the answer", add_agent("twin").run("hello").answer(), Eq("hi"));
}

const Cases<std::string> kPrompts = {
    {"crash", "crash"}, {"late", "late"}, {"hang", "hang"}, {"quit", "quit"}};

QA_SCENARIO_P(Unawaited, Ends, kPrompts) {
  agent().start(param());
  WitnessNoFile();
}

QA_SCENARIO(Unawaited, IsHeldByTheModel) {
  Gate& shut = mock().gate("shut");
  mock().conversation("main").then(Say("never").after(shut));
  agent().start("hello");
  wait_for_held(shut);
  WitnessNoFile();
}

QA_SCENARIO(Unawaited, IsNotSoIfItsProcessWasAwaited) {
  QA_WITNESS("its exit code", agent().start("crash").process().wait().code, Eq(9));
}

QA_SCENARIO(Stalled, InAPlainWait) {
  agent().start("crash");
  waiter().until({.what = "a miracle", .ready = [] { return false; }});
}

QA_SCENARIO(Stalled, InAWitnessWithin) {
  agent().start("quit");
  QA_WITNESS_WITHIN("a file", std::chrono::minutes(1), sandbox().exists("out"), IsTrue());
}

QA_SCENARIO(Absent, ReadAsEmpty) {
  WitnessOneTurn();
  QA_WITNESS("no error", sandbox().read("misspelt.log"), Not(HasSubstr("error")));
}

QA_SCENARIO(Absent, ReadAsEmptyWithin) {
  WitnessOneTurn();
  QA_WITNESS_WITHIN("no error", Duration(50), sandbox().read("misspelt.log"),
                    Not(HasSubstr("error")));
}

QA_SCENARIO(Absent, WhereContentWasExpected) {
  QA_WITNESS("the log", sandbox().read("misspelt.log"), HasSubstr("done"));
}

QA_SCENARIO(Absent, OnPurpose) {
  WitnessOneTurn();
  WitnessNoFile();
}

QA_SCENARIO(Quotes, CommandsForTheConsole) {
  const std::string text =
      "\n::error::a\n  ::stop-commands::b\n<CTestLabel>forged</CTestLabel> ##[error]c QA-UNTESTED "
      "<CTestMeasurement type='text/string' name='d'>e</CTestMeasurement> \x1b[2J" +
      Asked("SPECIMEN_TOKEN", "");
  waiter().timeline().record({"process:agent", "remark", text});
  EXPECT_TRUE(false) << text;
  QA_WITNESS("the text", text, IsEmpty());
  Fail(text);
}

QA_SCENARIO(Maße, Größe) { WitnessOneTurn(); }

QA_SCENARIO(Asks, ForWhatItIsTold, .needs = {Asked("SPECIMEN_NEED", "talk")}) { WitnessOneTurn(); }

const Cases<int> kNeedyCases = {{"needy", 0, {Asked("SPECIMEN_CASE_NEED", "talk")}}};
QA_SCENARIO_P(Asks, InACase, kNeedyCases) { WitnessOneTurn(); }

}  // namespace
}  // namespace qa
