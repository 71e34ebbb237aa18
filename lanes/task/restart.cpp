// Children that had not finished when their parent was killed.
#include <csignal>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

class TaskRestart : public Scenario {
 protected:
  // All is killed while a further child is between two calls. The resumed parent sends that
  // child a message and awaits its answer.
  void interrupt_a_child_and_go_on() {
    const std::string task = token("task");
    Gate& working = mock().gate("working");
    Gate& ending = mock().gate("ending");
    child_ = &mock().conversation("interrupted", FirstPrompt(task));
    child_->then(target().shell("echo " + work_ + " | tee -a work.txt"));
    child_->then(Say("never said").after(working)).then(target().answer(answer_).repeated());
    parent_.then(target().call("start_child", {{"task", task}})).then(Say("bye").after(ending));
    parent_.then(target().call("reopen_child"))
        .then(target().call("message_child", {{"text", "go on"}}));
    parent_.then(target().call("await_child").until(Mentions(answer_)))
        .then(Say("done").repeated());
    if (first_ == nullptr) first_ = &agent().start(prompt_);
    wait_for_held(working);
    wait_for_held(ending);
    wait_until("the child's call to be stored", [&] {
      return Value(agent().transcripts(),
                   Contains(Property(&Transcript::successful_results, Contains(HasSubstr(work_)))));
    });
    first_->end_with(SIGKILL);
    for (const ProcessInfo& process : processes().census()) {
      if (!processes().ends_within(process, 1s)) processes().signal(process, SIGKILL);
    }
    agent().run("go on", first_->session());
  }

  const std::string prompt_ = token("prompt");
  const std::string work_ = token("work");
  const std::string answer_ = token("answer");
  mock::Conversation& parent_ = mock().conversation("parent", FirstPrompt(prompt_));
  mock::Conversation* child_ = nullptr;
  Turn* first_ = nullptr;
};

QA_SCENARIO_F(TaskRestart, InterruptedChildGoesOnWhereItWas,
              .needs = {"recover_child", "shell", "transcripts"}) {
  interrupt_a_child_and_go_on();

  QA_WITNESS("the child's model has its earlier result", child_->last_request().tool_results(),
             Contains(HasSubstr(work_)));
  QA_WITNESS("the call did not run again", sandbox().read("work.txt"), Eq(work_ + "\n"));
  QA_WITNESS("its answer reached the parent", parent_.last_request().mentions(answer_), IsTrue());
}

const Cases<bool> kChildEndings = {{"failed", false}, {"cancelled", true, {"cancel_child"}}};

QA_SCENARIO_FP(TaskRestart, EndedChildStaysDown, kChildEndings,
               .needs = {"recover_child", "shell", "transcripts"}) {
  const std::string task = token("task");
  const std::string error = token("error");
  Gate& running = mock().gate("running");
  Gate& ending = mock().gate("ending it");
  Gate& ended = mock().gate("ended");
  auto& child = mock().conversation("ended", FirstPrompt(task));
  child.then(HttpError(400, error).after(running).repeated());
  parent_.then(target().call("start_child", {{"task", task}}));
  parent_.then(param() ? target().call("cancel_child").after(ending)
                       : target().call("await_child").until(Mentions(error)));
  parent_.then(target().shell("true").after(ended));
  first_ = &agent().start(prompt_);
  wait_for_held(running);
  (param() ? ending : running).open();
  wait_for_held(ended);
  const int asked = child.request_count();
  ended.open();

  interrupt_a_child_and_go_on();

  QA_WITNESS("an interrupted child came back", parent_.last_request().mentions(answer_), IsTrue());
  QA_WITNESS("this one asked its model no more", child.request_count(), Eq(asked));
}

}  // namespace
}  // namespace qa
