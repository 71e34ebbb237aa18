// Many agents in one daemon.
#include "qa/daemon.h"
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/team.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Daemon, TwoParentsGetTheAnswersOfSixteenChildrenEach,
            .needs = {"daemon", "delegate_batch", "child_limit"},
            .timeout = std::chrono::seconds(180)) {
  constexpr int kChildren = 16;
  agent().use("child_limit", {{"count", kChildren}});
  Gate& gate = mock().gate("all at once");
  Daemon daemon(agent());
  daemon.start();
  const int pid = daemon.process().pid;
  std::vector<std::tuple<Thread, mock::Conversation*, std::vector<Matcher<std::string>>>> parents;
  for (const std::string name : {"left", "right"}) {
    const std::string prompt = token("prompt");
    auto& [thread, model, answers] = parents.emplace_back(
        daemon.connect(name).start(), &mock().conversation(name, FirstPrompt(prompt)), 0);
    std::vector<std::string> tasks;
    for (int child = 0; child < kChildren; ++child) {
      const std::string task = tasks.emplace_back(token(name));
      const std::string answer = token("answer");
      mock().conversation(task, FirstPrompt(task)).then(target().answer(answer).after(gate));
      answers.push_back(HasSubstr(answer));
    }
    model->then(target().delegate_all(tasks)).then(Say("done"));
    thread.send(prompt);
  }

  wait_for_held(gate, 2 * kChildren);
  gate.open();

  for (auto& [thread, model, answers] : parents) {
    thread.finish();
    std::vector<std::string> results = model->tool_results();
    std::erase_if(results, Matches(Not(HasSubstr("answer-"))));
    QA_WITNESS("a parent got its own answers only", results, UnorderedElementsAreArray(answers));
  }
  QA_WITNESS_WITHIN("one process did it all", std::chrono::seconds(10), processes().census(),
                    ElementsAre(Field(&ProcessInfo::pid, pid)));
}

QA_SCENARIO(Daemon, TeamMembersRunInsideItAndGetTheirMail,
            .needs = {"daemon", "team", "member_mail", "shared_threads"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string note = token("note");
  const std::string answer = token("answer");
  Gate& working = mock().gate("working");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task))
      .then(team.send("bob", note))
      .then(team.await(answer))
      .then(Say("done"));
  bob.then(team.await(note)).then(target().answer(answer).after(working));
  Daemon daemon(agent());
  daemon.start();
  Thread thread = daemon.connect().start();

  thread.send(prompt);
  wait_for_held(working);
  QA_WITNESS("the daemon holds the lead and the member", thread.connection().loaded(), SizeIs(2));
  working.open();

  thread.finish();
  QA_WITNESS("the member got its mail", team.inbox(bob, task),
             ElementsAre(Mail{Team::kLead, note}));
  QA_WITNESS("the lead got its answer", team.inbox(lead), ElementsAre(Mail{"bob", answer}));
}

QA_SCENARIO(Daemon, TwoHundredShellCallsLeaveNoZombie, .needs = {"daemon", "shell"},
            .timeout = std::chrono::seconds(180)) {
  const std::string mark = token("mark");
  // The control: `sleep` inherits a child that ends with its input, and never reaps it.
  Process& careless = processes().spawn(
      {{"sh", "-c", "exec 3<&0; cat <&3 & exec sleep 1000"}, "careless", {}, {}, Input::kPipe});
  Daemon daemon(agent());
  daemon.start();
  careless.close_input();
  Connection connection = daemon.connect();
  std::vector<std::pair<Thread, mock::Conversation*>> workers;
  for (int worker = 0; worker < 8; ++worker) {
    const std::string prompt = token("worker");
    auto& model = mock().conversation(prompt, FirstPrompt(prompt));
    model.then(Steps(5, Batch(Steps(5, target().shell("echo " + mark))))).then(Say("done"));
    workers.emplace_back(connection.start(), &model).first.send(prompt);
  }

  for (auto& [thread, model] : workers) {
    thread.finish();
    QA_WITNESS("each call ran", model->tool_results(), Contains(HasSubstr(mark)).Times(25));
  }

  const auto zombie = Field(&ProcessInfo::state, 'Z');
  QA_WITNESS_WITHIN("the control's is the only zombie", std::chrono::seconds(10),
                    processes().census(),
                    AllOf(ExactlyOnce(zombie),
                          Contains(AllOf(zombie, Field(&ProcessInfo::parent, careless.pid())))));
}

}  // namespace
}  // namespace qa
