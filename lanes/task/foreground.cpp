// Children that their parent waits for.
#include <algorithm>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Task, ChildAnswerReachesParent, .needs = {"delegate", "shell", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string answer = token("answer");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& child = mock().conversation("child", FirstPrompt(task));
  parent.then(target().delegate(task)).then(Say("done"));
  child.then(target().shell("echo 42 > out.txt")).then(target().answer(answer));

  const std::string session = agent().run(prompt).session();

  QA_WITNESS("the child ran its tool", sandbox().read("out.txt"), Eq("42\n"));
  QA_WITNESS("the parent's model saw the answer", parent.last_request().mentions(answer), IsTrue());
  QA_WITNESS("the child has a transcript of its own, tied to the parent",
             agent().children_of(session),
             ElementsAre(AllOf(Field(&Transcript::session, Ne(session)),
                               Field(&Transcript::replies, ElementsAre(answer)))));
}

QA_SCENARIO(Task, BatchOfChildrenRunsAtOnce, .needs = {"delegate_batch"}) {
  const std::string prompt = token("prompt");
  const std::vector<std::string> tasks = {token("one"), token("two"), token("three")};
  Gate& together = mock().gate("together");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  parent.then(target().delegate_all(tasks)).then(Say("done"));
  std::vector<Matcher<std::string>> answers;
  for (const std::string& task : tasks) {
    const std::string answer = token("answer");
    mock().conversation(task, FirstPrompt(task)).then(target().answer(answer).after(together));
    answers.push_back(HasSubstr(answer));
  }

  Turn& turn = agent().start(prompt);
  wait_for_held(together);
  QA_WITNESS_WITHIN("all children wait on the model at once", std::chrono::seconds(45),
                    together.held(), Eq(3));
  together.open();
  turn.finish();

  QA_WITNESS("every answer returned", parent.tool_results(), IsSupersetOf(answers));
}

QA_SCENARIO(Task, ChildErrorIsReportedAndSiblingFinishes, .needs = {"delegate_batch"}) {
  const std::string prompt = token("prompt");
  const std::vector<std::string> tasks = {token("doomed"), token("healthy")};
  const std::string error = token("error");
  const std::string answer = token("answer");
  Gate& after_failure = mock().gate("after the failure");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& doomed = mock().conversation("doomed", FirstPrompt(tasks[0]));
  doomed.then(HttpError(400, error).repeated());
  mock()
      .conversation("sibling", FirstPrompt(tasks[1]))
      .then(target().answer(answer).after(after_failure));
  parent.then(target().delegate_all(tasks)).then(Say("done"));

  Turn& turn = agent().start(prompt);
  wait_for_requests(doomed);
  after_failure.open();
  turn.finish();

  QA_WITNESS("the parent is told of the error", parent.tool_results(), Contains(HasSubstr(error)));
  QA_WITNESS("the sibling's answer returned", parent.tool_results(), Contains(HasSubstr(answer)));
}

const Cases<bool> kChildModes = {{"process", true, {"process_child"}},
                                 {"in-process", false, {"in_process_child"}}};

std::vector<ProcessInfo> ProcessesSince(const std::vector<ProcessInfo>& earlier) {
  std::vector<ProcessInfo> now = Scenario::processes().census();
  std::erase_if(now, [&](const ProcessInfo& process) {
    return std::ranges::count(earlier, process.pid, &ProcessInfo::pid) > 0;
  });
  return now;
}

// The in-process case is the control: a child that merely runs is no proof of a process.
QA_SCENARIO_P(Task, ChildHasOwnPidOnlyInProcessMode, kChildModes) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string answer = token("answer");
  Gate& alone = mock().gate("alone");
  Gate& alive = mock().gate("alive");
  Steps delegation = target().delegate(task);
  delegation.front() = delegation.front().after(alone);
  auto& parent =
      mock().conversation("parent", FirstPrompt(prompt)).then(delegation).then(Say("done"));
  mock().conversation("child", FirstPrompt(task)).then(target().answer(answer).after(alive));

  Turn& turn = agent().start(prompt);
  wait_for_held(alone);
  const std::vector<ProcessInfo> before = processes().census();
  alone.open();
  wait_for_held(alive);

  QA_WITNESS("the census shows the parent", before,
             Contains(Field(&ProcessInfo::pid, turn.process().pid())));
  QA_WITNESS_WITHIN("the child has a process only in process mode", std::chrono::seconds(5),
                    ProcessesSince(before), Conditional(param(), Not(IsEmpty()), IsEmpty()));
  alive.open();
  turn.finish();
  QA_WITNESS("its answer reached the parent", parent.last_request().mentions(answer), IsTrue());
}

QA_SCENARIO(Task, SimultaneousParentsGetDistinctChildren, .needs = {"delegate", "transcripts"}) {
  Gate& same_instant = mock().gate("same instant");
  const std::vector<std::string> answers = {token("left"), token("right")};
  std::vector<Turn*> turns;
  for (const std::string& answer : answers) {
    const std::string prompt = token("prompt");
    const std::string task = token("task");
    Steps delegation = target().delegate(task);
    delegation.front() = delegation.front().after(same_instant);
    const auto repeat_answer = [](const Request& request) {
      return Say(request.tool_results().back());
    };
    mock().conversation(prompt, FirstPrompt(prompt)).then(delegation).then(Compute(repeat_answer));
    mock().conversation(task, FirstPrompt(task)).then(target().answer(answer));
    turns.push_back(&agent().start(prompt));
  }

  wait_for_held(same_instant, 2);
  same_instant.open();

  for (const int side : {0, 1}) {
    const Turn& turn = turns.at(side)->finish();
    QA_WITNESS("a parent got its own child's answer and not the other's", turn.answer(),
               AllOf(HasSubstr(answers.at(side)), Not(HasSubstr(answers.at(1 - side)))));
    QA_WITNESS("and has that child alone", agent().children_of(turn.session()),
               ElementsAre(Field(&Transcript::replies, ElementsAre(answers.at(side)))));
  }
}

}  // namespace
}  // namespace qa
