// One client and its conversation.
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Thread, EachTextIsStoredAndReadBackOnce, .needs = {"transcripts", "thread_history"}) {
  const std::vector<std::string> prompts = {token("first"), token("second")};
  const std::vector<std::string> answers = {token("one"), token("two")};
  auto& model = mock().conversation("main").then(Say(answers[0])).then(Say(answers[1]));
  Thread thread = Connection::Stdio(agent()).start();

  QA_WITNESS("the first answer came", thread.run(prompts[0]).answer, Eq(answers[0]));
  QA_WITNESS("the second answer came", thread.run(prompts[1]).answer, Eq(answers[1]));

  QA_WITNESS("the model got each prompt once", target().prompts(model.last_request()),
             AllOf(ExactlyOnce(HasSubstr(prompts[0])), ExactlyOnce(HasSubstr(prompts[1]))));
  QA_WITNESS("the host reads each text back once", thread.read(), FieldsAre(prompts, answers, _));
  thread.connection().close();
  const Transcript transcript = agent().transcript(thread.id());
  QA_WITNESS("the transcript has each prompt once", transcript.prompts, Eq(prompts));
  QA_WITNESS("the transcript has each answer once", transcript.replies, Eq(answers));
}

QA_SCENARIO(Thread, SteerLandsInTheRunningTurn, .needs = {"steer", "shell"}) {
  const std::string prompt = token("prompt");
  const std::string steer = token("steer");
  const std::string answer = token("answer");
  Gate& gate = mock().gate("thinking");
  auto& model = mock().conversation("main");
  // An agent may put the command in the background for the steer, and report its end later.
  model.then(target().shell("true").after(gate)).then(Say(answer).repeated());
  Thread thread = Connection::Stdio(agent()).start();
  thread.send(prompt);
  wait_for_held(gate);

  thread.steer(steer);
  gate.open();

  QA_WITNESS("the same turn gave the answer", thread.finish().answer, Eq(answer));
  QA_WITNESS("the turn's next request has the steer", target().prompts(model.requests().at(1)),
             AllOf(InOrder(HasSubstr(prompt), HasSubstr(steer)), ExactlyOnce(HasSubstr(steer))));
  QA_WITNESS("it does not come again", target().prompts(model.last_request()),
             ExactlyOnce(HasSubstr(steer)));
}

QA_SCENARIO(Thread, FollowUpWaitsForTheEndOfTheTurn, .needs = {"follow_up", "shell"}) {
  const std::string prompt = token("prompt");
  const std::string follow_up = token("follow-up");
  const std::string first = token("first");
  const std::string second = token("second");
  Gate& gate = mock().gate("thinking");
  auto& model = mock().conversation("main");
  model.then(target().shell("true").after(gate)).then(Say(first)).then(Say(second));
  Thread thread = Connection::Stdio(agent()).start();
  thread.send(prompt);
  wait_for_held(gate);

  thread.follow_up(follow_up);
  gate.open();

  QA_WITNESS("the follow-up was answered", thread.finish().answer, Eq(second));
  QA_WITNESS("the running turn went on without it", target().prompts(model.requests().at(1)),
             AllOf(Contains(HasSubstr(prompt)), Not(Contains(HasSubstr(follow_up)))));
  QA_WITNESS("it then came once", target().prompts(model.last_request()),
             ExactlyOnce(HasSubstr(follow_up)));
  QA_WITNESS("it came after the turn's answer", model.last_request().replies(), ElementsAre(first));
}

QA_SCENARIO(Thread, InterruptClosesTheRequestAndTheThreadGoesOn, .needs = {"interrupt"}) {
  const std::string again = token("again");
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  Gate& gate = mock().gate("never opened");
  auto& model = mock().conversation("main");
  model.then(Say(token("unfinished")).paused_at(gate)).then(Say(answer));
  Thread thread = Connection::Stdio(agent()).start();
  thread.send(prompt);
  wait_for_held(gate);

  thread.interrupt();

  QA_WITNESS("the turn did not complete", thread.wait().completed, IsFalse());
  QA_WITNESS_WITHIN("the model's request was closed", std::chrono::seconds(20), model.hangups(),
                    Eq(1));
  QA_WITNESS("the next turn works", thread.run(again).answer, Eq(answer));
  QA_WITNESS("it has the history", target().prompts(model.last_request()),
             InOrder(HasSubstr(prompt), HasSubstr(again)));
}

QA_SCENARIO(Thread, ForkHasTheHistoryAndLeavesTheOriginalAlone,
            .needs = {"fork", "thread_history"}) {
  const std::string shared = token("shared");
  const std::string aside = token("aside");
  const std::vector<std::string> answers = {token("shared"), token("fork"), token("original")};
  auto& model = mock().conversation("main");
  for (const std::string& answer : answers) model.then(Say(answer));
  Thread original = Connection::Stdio(agent()).start();
  original.run(shared);

  Thread fork = original.fork();
  fork.run(aside);
  const Request in_fork = model.last_request();
  original.run("go on");

  QA_WITNESS("the fork has its own id", fork.id(), Ne(original.id()));
  QA_WITNESS("the fork has the earlier prompt", target().prompts(in_fork),
             InOrder(HasSubstr(shared), HasSubstr(aside)));
  QA_WITNESS("the fork has the earlier answer", in_fork.replies(), ElementsAre(answers[0]));
  QA_WITNESS("the original's model saw nothing of the fork", target().prompts(model.last_request()),
             AllOf(Contains(HasSubstr(shared)), Not(Contains(HasSubstr(aside)))));
  QA_WITNESS("the original holds its own turns only", original.read(),
             FieldsAre(ElementsAre(shared, "go on"), ElementsAre(answers[0], answers[2]), _));
}

}  // namespace
}  // namespace qa
