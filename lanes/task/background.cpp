// Children that run while their parent goes on, and that are reached again later.
#include <algorithm>
#include <csignal>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Task, BackgroundCompletionReachesParentOnce, .needs = {"background_child", "shell"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string answer = token("answer");
  Gate& working = mock().gate("working");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  mock().conversation("child", FirstPrompt(task)).then(target().answer(answer).after(working));
  parent.then(target().call("start_child", {{"task", task}}))
      .then(target().shell("echo busy > parent.txt"))
      .then(target().call("await_child").until(Mentions(answer)))
      .then(target().shell("true"))  // One more round, in which a second notice would show.
      .then(Say("done"));

  Turn& turn = agent().start(prompt);
  wait_for_held(working);
  QA_WITNESS_WITHIN("the parent works while the child is held", std::chrono::seconds(30),
                    sandbox().read("parent.txt"), Eq("busy\n"));
  working.open();
  turn.finish();

  const auto holds_answer = Matches(HasSubstr(answer));
  QA_WITNESS(
      "the completion arrived once as a notice, once as a result, or both",
      (std::vector{std::ranges::count_if(target().prompts(parent.last_request()), holds_answer),
                   std::ranges::count_if(parent.tool_results(), holds_answer)}),
      AllOf(Contains(1), Each(Le(1))));
}

QA_SCENARIO(Task, SteerReachesRunningChild, .needs = {"steer_child", "shell"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string steer = token("steer");
  const std::string answer = token("answer");
  Gate& working = mock().gate("working");
  Gate& child_is_running = mock().gate("child is running");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& child = mock().conversation("child", FirstPrompt(task));
  parent.then(target().call("start_child", {{"task", task}}))
      .then(target().call("steer_child", {{"text", steer}}).after(child_is_running))
      .then(target().call("await_child").until(Mentions(answer)))
      .then(Say("done"));
  // An agent may put the command in the background for the steer, and report its end later.
  child.then(target().shell("true").after(working)).then(target().answer(answer).repeated());

  Turn& turn = agent().start(prompt);
  wait_for_held(working);
  wait_for_held(child_is_running);
  // One step can take several requests, so the steer's result has no fixed number.
  const int before_the_steer = parent.request_count();
  child_is_running.open();
  wait_for_requests(parent, before_the_steer + 1);
  working.open();
  turn.finish();

  QA_WITNESS("the child's next request has the steer", target().prompts(child.requests().at(1)),
             Contains(HasSubstr(steer)).Times(1));
  QA_WITNESS("it does not come again", target().prompts(child.last_request()),
             Contains(HasSubstr(steer)).Times(1));
}

QA_SCENARIO(Task, MessageRevivesFinishedChildWithHistory, .needs = {"revive_child"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string first = token("first");
  const std::string message = token("message");
  const std::string second = token("second");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& child = mock().conversation("child", FirstPrompt(task));
  parent.then(target().call("start_child", {{"task", task}}))
      .then(target().call("await_child").until(Mentions(first)))
      .then(target().call("message_child", {{"text", message}}))
      .then(target().call("await_child").until(Mentions(second)))
      .then(Say("done"));
  child.then(target().answer(first)).then(target().answer(second));

  agent().run(prompt);

  QA_WITNESS("the child got the message", target().prompts(child.last_request()),
             Contains(HasSubstr(message)));
  QA_WITNESS("with its earlier answer", target().replies(child.last_request()), ElementsAre(first));
  QA_WITNESS("and answered the parent again", parent.last_request().mentions(second), IsTrue());
}

const Cases<bool> kParentEndings = {{"exit", false}, {"kill", true}};

QA_SCENARIO_P(Task, ResumedParentGetsItsChildBack, kParentEndings, .needs = {"recover_child"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string first = token("first");
  const std::string second = token("second");
  Gate& ending = mock().gate("ending");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& child = mock().conversation("child", FirstPrompt(task));
  parent.then(target().call("start_child", {{"task", task}}))
      .then(target().call("await_child").until(Mentions(first)))
      .then(Say("bye").after(ending))
      .then(target().call("reopen_child"))
      .then(target().call("message_child", {{"text", "once more"}}))
      .then(target().call("await_child").until(Mentions(second)))
      .then(Say("done"));
  child.then(target().answer(first)).then(target().answer(second));

  Turn& turn = agent().start(prompt);
  wait_for_held(ending);
  if (param()) turn.end_with(SIGKILL);
  ending.open();
  agent().run("go on", turn.wait().session());

  QA_WITNESS("the same child went on", target().replies(child.last_request()), ElementsAre(first));
  QA_WITNESS("its task was not replayed", target().prompts(child.last_request()),
             Contains(HasSubstr(task)).Times(1));
  QA_WITNESS("nor was the parent's prompt", target().prompts(parent.last_request()),
             Contains(HasSubstr(prompt)).Times(1));
  QA_WITNESS("its new answer reached the parent", parent.last_request().mentions(second), IsTrue());
}

}  // namespace
}  // namespace qa
