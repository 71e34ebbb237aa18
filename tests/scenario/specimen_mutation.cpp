// Scenarios that pass, for mutation_test.py to tell apart.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Mutated, WitnessesMuch) {
  auto& model = mock().conversation("main", FirstPrompt("hello")).then(Say("one")).then(Say("two"));
  auto& idle = mock().conversation("idle").then(Say("never").optional());
  for (const std::string answer : {"one", "two"})
    QA_WITNESS("the answer " + answer, agent().run("hello").answer(), Eq(answer));
  QA_WITNESS("the prompt came", model.last_request().prompts(), Contains("hello"));
  QA_WITNESS("it came once", model.last_request().prompts(), ElementsAre("hello"));
  QA_WITNESS("there were two requests", model.request_count(), Eq(2));
  QA_WITNESS("no other conversation began", idle.request_count(), Eq(0));
  QA_WITNESS("nothing is left", processes().census(), IsEmpty());
  QA_WITNESS("a crash shows", agent().start("crash").wait().process().exit(), Ne(Exit()));
  QA_WITNESS("a constant", 1, Eq(1));
  QA_WITNESS("control: the project is empty", sandbox().exists("out"), IsFalse());
}

QA_SCENARIO(Mutated, WitnessesAnAnswer) {
  mock().conversation("main").then(Say("one"));
  QA_WITNESS("the answer", agent().run("hello").answer(), Eq("one"));
  QA_WITNESS("control: a constant", 1, Eq(1));
}

QA_SCENARIO(Mutated, WitnessesAConstant) {
  mock().conversation("main").then(Say("one"));
  agent().run("hello");
  QA_WITNESS("a constant", 1, Eq(1));
}

QA_SCENARIO(Mutated, OnlyWaitsAndExpects) {
  mock().conversation("main").then(Say("one")).then(Say("two"));
  const std::string first = agent().run("hello").answer();
  waiter().until({.what = "one", .ready = [&] { return first == "one"; }, .timeout = Duration(50)});
  EXPECT_EQ(agent().run("again").answer(), "two");
  QA_WITNESS("a constant", 1, Eq(1));
}

QA_SCENARIO(Mutated, UsesNoModel, .runs = Runs::kWithoutTarget) {
  sandbox().write("file", "hi");
  QA_WITNESS("it is there", sandbox().read("file"), Eq("hi"));
}

}  // namespace
}  // namespace qa
