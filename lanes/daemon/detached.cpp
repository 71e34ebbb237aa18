// What becomes of a conversation when its client, or its daemon, goes away.
#include "qa/daemon.h"
#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Daemon, ATurnOutlivesItsClient,
            .needs = {"daemon", "shell", "thread_resume", "thread_history"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  Gate& attached = mock().gate("attached");
  Gate& detached = mock().gate("detached");
  auto& model = mock().conversation("main");
  model.then(target().shell("printf " + answer + " > out").after(attached));
  model.then(Say(answer).after(detached));
  Daemon daemon(agent());
  daemon.start();
  Thread before = daemon.connect("before").start();
  before.send(prompt);
  wait_for_held(attached);

  before.connection().close();
  attached.open();
  wait_for_held(detached);
  QA_WITNESS("the tool ran with no client", sandbox().read("out"), Eq(answer));
  Thread after = daemon.connect("after").resume(before.id());
  QA_WITNESS("the returning client finds the turn running", after.read().busy, IsTrue());
  detached.open();

  QA_WITNESS("it sees the end", after.finish().answer, Eq(answer));
  QA_WITNESS("the model got the prompt once", target().prompts(model.last_request()),
             ExactlyOnce(HasSubstr(prompt)));
  QA_WITNESS("the history has it once", after.read().prompts, ElementsAre(prompt));
}

QA_SCENARIO(Daemon, OnlyAnIdleConversationIsUnloaded,
            .needs = {"daemon", "idle_unload", "transcripts", "thread_resume"}) {
  const std::string busy_prompt = token("busy-prompt");
  const std::string first = token("first");
  const std::string second = token("second");
  Gate& gate = mock().gate("working");
  mock().conversation("busy", FirstPrompt(busy_prompt)).then(Say("done").after(gate));
  auto& model = mock().conversation("idle").then(Say(first)).then(Say(second));
  Daemon daemon(agent());
  daemon.start();
  Connection connection = daemon.connect();
  Thread busy = connection.start();
  Thread idle = connection.start();
  busy.send(busy_prompt);
  wait_for_held(gate);
  busy.leave();  // First, so that its time is up when that of the idle one is.
  idle.run("start");

  idle.leave();
  idle.wait_for_unload();

  QA_WITNESS("only the running one is loaded", connection.loaded(), ElementsAre(busy.id()));
  QA_WITNESS("its request is still open", gate.held(), Eq(1));
  QA_WITNESS("the other reopens", connection.resume(idle.id()).run("go on").answer, Eq(second));
  QA_WITNESS("with its history", model.last_request().replies(), ElementsAre(first));
  QA_WITNESS("in the same transcript", agent().transcript(idle.id()).replies,
             ElementsAre(first, second));
  QA_WITNESS("no other was begun", agent().transcripts().size(), Eq(2U));
}

QA_SCENARIO(Daemon, ARestartRecoversTheTurnExactlyOnce,
            .needs = {"daemon_recovery", "thread_resume", "thread_history"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  Gate& cut_off = mock().gate("never opened");
  Gate& recovering = mock().gate("recovering");
  auto& model = mock().conversation("main");
  model.then(Say("lost").after(cut_off)).then(Say(answer).after(recovering)).then(Say("last"));
  Daemon daemon(agent());
  daemon.start();
  Thread before = daemon.connect("before").start();
  before.send(prompt);
  wait_for_held(cut_off);

  daemon.restart();
  QA_WITNESS_WITHIN("the new daemon asks the model by itself", std::chrono::seconds(30),
                    recovering.held(), Eq(1));
  Thread after = daemon.connect("after").resume(before.id());
  recovering.open();

  QA_WITNESS("the turn ends", after.finish().answer, Eq(answer));
  QA_WITNESS("the model got the prompt once", target().prompts(model.last_request()),
             ExactlyOnce(HasSubstr(prompt)));
  daemon.restart();
  Thread later = daemon.connect("later").resume(before.id());
  later.run("go on");
  QA_WITNESS("another restart recovers nothing", later.read(),
             FieldsAre(ElementsAre(prompt, "go on"), ElementsAre(answer, "last"), _));
}

}  // namespace
}  // namespace qa
