// The daemon crashes, freezes, or finds its socket taken.
#include "qa/daemon.h"

#include <csignal>

#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

QA_SCENARIO(Resilience, BusyConversationsFinishAfterDaemonCrash,
            .needs = {"daemon", "thread_resume", "thread_history"}) {
  Gate& busy = mock().gate("busy");
  Daemon daemon(agent());
  daemon.start();
  Connection before = daemon.connect("before");
  std::vector<std::tuple<std::string, std::string, std::string>> work;
  for (int index = 0; index < 4; ++index) {
    const std::string prompt = token("prompt");
    const std::string answer = token("answer");
    auto& model = mock().conversation(prompt, FirstPrompt(prompt));
    model.then(Say("never ends").paused_at(busy)).then(Say(answer));
    Thread thread = before.start();
    thread.send(prompt);
    work.emplace_back(thread.id(), prompt, answer);
  }
  wait_for_held(busy, 4);

  daemon.signal(SIGKILL);

  QA_WITNESS("a new daemon starts", daemon.start().state, Eq("started"));
  Connection after = daemon.connect("after");
  for (const auto& [id, prompt, answer] : work) {
    Thread thread = after.resume(id);
    thread.run("go on");
    QA_WITNESS("the conversation finishes, with its own prompt and answer once", thread.read(),
               FieldsAre(ElementsAre(prompt, "go on"), ElementsAre(answer), false));
  }
}

QA_SCENARIO(Resilience, DaemonCrashLeavesASecondDaemonAlone, .needs = {"daemon"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  Gate& busy = mock().gate("busy");
  auto& spared = mock().conversation("spared", FirstPrompt(prompt)).then(Say(answer).after(busy));
  auto& struck = mock().conversation("struck").then(Say("never said").after(busy));
  Agent& neighbour = add_agent(target().name());
  neighbour.move_home(sandbox().root() / "neighbour");
  Daemon second(neighbour);
  const int second_pid = second.start().pid;
  Thread thread = second.connect("neighbour").start();
  thread.send(prompt);
  agent().move_home(sandbox().home());
  Daemon daemon(agent());
  daemon.start();
  Thread doomed = daemon.connect().start();
  doomed.send("struck");
  wait_for_held(busy, 2);

  daemon.signal(SIGKILL);
  daemon.start();

  QA_WITNESS_WITHIN("the crash closed its own model request", 10s, struck.hangups(), Eq(1));
  busy.open();
  QA_WITNESS("the second daemon's turn finishes", thread.finish().answer, Eq(answer));
  QA_WITNESS("on its first request", spared.request_count(), Eq(1));
  QA_WITNESS("in its first process", second.process().pid, Eq(second_pid));
}

QA_SCENARIO(Resilience, QueuedMessageOutlivesTheHost,
            .needs = {"queue", "thread_resume", "thread_history"}) {
  const std::string message = token("message");
  const std::string answer = token("answer");
  Gate& busy = mock().gate("busy");
  auto& queued = mock().conversation("queued", LastPrompt(message)).then(Say(answer));
  auto& model = mock().conversation("main");
  model.then(Say("never said").after(busy)).then(Say("done").repeated());
  Daemon daemon(agent());
  daemon.start();
  Thread before = daemon.connect("before").start();
  before.send("start");
  wait_for_held(busy);
  Process& queue = agent().spawn("queue", {{"thread", before.id()}, {"text", message}});
  QA_WITNESS("the message was accepted", queue.wait().describe(), Eq("exit code 0"));
  QA_WITNESS("it waits behind the running turn", queued.request_count(), Eq(0));

  daemon.signal(SIGKILL);
  daemon.start();
  Thread after = daemon.connect("after").resume(before.id());

  QA_WITNESS_WITHIN("the new host delivers it", 30s, queued.request_count(), Eq(1));
  QA_WITNESS("it is answered", after.finish().answer, Eq(answer));
  daemon.restart();
  Thread later = daemon.connect("later").resume(before.id());
  later.run("end");
  QA_WITNESS("a third host does not repeat it", later.read().prompts,
             ElementsAre("start", message, "end"));
}

QA_SCENARIO(Resilience, FrozenDaemonGivesAnErrorThenWorksAgain, .needs = {"daemon", "via_daemon"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  Gate& busy = mock().gate("busy");
  mock().conversation("main", FirstPrompt(prompt)).then(Say(answer).after(busy));
  Daemon daemon(agent());
  const int pid = daemon.start().pid;
  Thread thread = daemon.connect().start();
  thread.send(prompt);
  wait_for_held(busy);

  daemon.signal(SIGSTOP);
  agent().use("via_daemon");
  const Process& client = agent().spawn("run", {{"prompt", "anyone there?"}});
  const Process& status = agent().spawn("daemon_status");
  busy.open();

  QA_WITNESS_WITHIN("a status request and a new turn fail", 60s,
                    (std::vector{status.exit(), client.exit()}),
                    Each(Optional(Field(&Exit::code, Ne(0)))));
  QA_WITNESS("the turn's user is told why", target().says("timeout", client.err()), IsTrue());
  daemon.signal(SIGCONT);
  QA_WITNESS("the turn that was frozen finishes", thread.finish().answer, Eq(answer));
  QA_WITNESS("status works again", daemon.status().state, Eq("running"));
  QA_WITNESS("it is the same process", daemon.process().pid, Eq(pid));
}

QA_SCENARIO(Resilience, ForeignOwnerOfTheSocketIsLeftAlone,
            .needs = {"unmanaged_server", "shared_threads"}) {
  const std::string answer = token("answer");
  Gate& busy = mock().gate("busy");
  mock().conversation("main").then(Say(answer).after(busy));
  Server foreign(agent(), "unmanaged_server");
  Thread thread = foreign.connect("before").start();
  thread.send("start");
  wait_for_held(busy);
  Daemon daemon(agent());

  QA_WITNESS("start sees the owner", daemon.attempt("start").state, Eq("already running"));
  QA_WITNESS("restart refuses", daemon.attempt("restart").exit.code, Ne(0));
  QA_WITNESS("stop refuses", daemon.attempt("stop").exit.code, Ne(0));

  QA_WITNESS("no daemon was started", daemon.find().has_value(), IsFalse());
  QA_WITNESS("the socket still leads to the owner", daemon.connect("after").loaded(),
             ElementsAre(thread.id()));
  busy.open();
  QA_WITNESS("the owner's turn finishes", thread.finish().answer, Eq(answer));
}

}  // namespace
}  // namespace qa
