// Starting, reaching, replacing and stopping the daemon.
#include <sys/un.h>

#include "qa/daemon.h"
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

using namespace testing;

constexpr int kFixedPort = 18437;
constexpr std::chrono::seconds kTimeToExit(3);

// An agent may say so, or fail.
auto FindsNoDaemon() {
  return AllOf(
      Field(&DaemonReport::state, Ne("running")),
      AnyOf(Field(&DaemonReport::state, "not running"), Field(&DaemonReport::exit, Ne(Exit()))));
}

QA_SCENARIO(Daemon, StartStatusRestartAndStopTellTheState, .needs = {"daemon", "thread_resume"}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say("ready")).then(Say(answer));
  Daemon daemon(agent());
  QA_WITNESS("status finds none before the start", daemon.status(), FindsNoDaemon());

  const DaemonReport started = daemon.start();
  const ProcessInfo first = daemon.process();
  QA_WITNESS("start starts it", started.state, Eq("started"));
  QA_WITNESS("start tells its pid", started.pid, Eq(first.pid));
  Thread thread = daemon.connect("before").start();
  thread.run("start");
  QA_WITNESS("a second start finds it", daemon.start().state, Eq("already running"));
  QA_WITNESS("status finds it", daemon.status(),
             AllOf(Field(&DaemonReport::state, "running"), Field(&DaemonReport::exit, Exit())));
  QA_WITNESS("neither replaced it", daemon.process().pid, Eq(first.pid));

  QA_WITNESS("restart restarts it", daemon.restart().state, Eq("restarted"));
  QA_WITNESS("the old process ended", processes().ends_within(first, kTimeToExit), IsTrue());
  const ProcessInfo second = daemon.process();
  QA_WITNESS("the new one serves", daemon.connect("after").resume(thread.id()).run("go on").answer,
             Eq(answer));

  QA_WITNESS("stop stops it", daemon.stop().state, Eq("stopped"));
  QA_WITNESS("its process ended", processes().ends_within(second, kTimeToExit), IsTrue());
  QA_WITNESS("a second stop finds nothing", daemon.stop().state, Eq("not running"));
  QA_WITNESS("status finds none after the stop", daemon.status(), FindsNoDaemon());
}

// Unconfined, the stock daemon's updater could reach the internet.
QA_SCENARIO(Daemon, StopLeavesNoProcessWithDefaultSettings, .needs = {"stock_daemon"},
            .needs_confinement = true) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say(answer));
  Daemon daemon(agent());
  daemon.start();
  QA_WITNESS("it serves", daemon.connect().start().run("start").answer, Eq(answer));
  QA_WITNESS("the census shows it", processes().census(),
             Contains(Field(&ProcessInfo::pid, daemon.process().pid)));
  const ProcessInfo server = daemon.process();

  daemon.stop();

  QA_WITNESS("the daemon ended", processes().ends_within(server, kTimeToExit), IsTrue());
  QA_WITNESS_WITHIN("no other process is left", kTimeToExit, processes().census(), IsEmpty());
}

QA_SCENARIO(Daemon, NewerBuildTakesOverFromTheOlder,
            .needs = {"daemon", "handoff", "transcripts", "via_daemon", "thread_resume", "resume"},
            .timeout = std::chrono::seconds(180)) {
  const std::vector<std::string> answers = {token("older"), token("newer"), token("older-again")};
  auto& model = mock().conversation("main");
  for (const std::string& answer : answers) model.then(Say(answer));
  Agent& older = add_agent(target().spec().daemon.older);
  Daemon old_daemon(older);
  Daemon daemon(agent());
  if (old_daemon.endpoint().socket != daemon.endpoint().socket) {
    skip("the older build has another home; name your own in the capability \"handoff\"");
  }
  const DaemonReport before = old_daemon.start();
  older.use("via_daemon");
  const std::string session = older.run("first").session();
  const std::string written = sandbox().read(agent().transcript(session).file);

  daemon.take_over();
  const DaemonReport after = daemon.status();
  Thread thread = daemon.connect().resume(session);
  thread.run("second");

  QA_WITNESS("the older build served first", before.version,
             AllOf(Not(IsEmpty()), Eq(before.client_version)));
  QA_WITNESS("the newer build serves now", after.version,
             AllOf(Not(IsEmpty()), Eq(after.client_version)));
  QA_WITNESS("the older command line reuses it", old_daemon.start(),
             AllOf(Field(&DaemonReport::state, "already running"),
                   Field(&DaemonReport::version, after.version)));
  QA_WITNESS("it resumes what it wrote", older.run("third", session).answer(), Eq(answers[2]));
  QA_WITNESS("it did so in the newer daemon", thread.finish().answer, Eq(answers[2]));
  daemon.stop();
  const Transcript transcript = agent().transcript(session);
  QA_WITNESS("the transcript only grew", sandbox().read(transcript.file),
             AllOf(StartsWith(written), SizeIs(Gt(written.size()))));
  QA_WITNESS("it parses", transcript.damaged_lines, IsEmpty());
  QA_WITNESS("it has the answers of both builds", transcript.replies, Eq(answers));
}

QA_SCENARIO(Daemon, ASecondServerOnItsFixedPortFailsClearly, .needs = {"websocket"},
            .ports = {kFixedPort}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say(answer));
  Server first(agent(), "websocket", kFixedPort);

  Process& second = Server::Spawn(agent(), "websocket", kFixedPort);

  QA_WITNESS_WITHIN("the second server fails", std::chrono::seconds(30), second.exit(),
                    Optional(Field(&Exit::code, Ne(0))));
  QA_WITNESS("it says why", target().says("port_in_use", second.err()), IsTrue());
  QA_WITNESS("the first serves on that port", first.connect().start().run("start").answer,
             Eq(answer));
}

// The real socket is in a folder that all of a user's daemons share.
QA_SCENARIO(Daemon, ItsSocketIsReachableFromADeepHome, .needs = {"daemon", "via_daemon", "resume"},
            .sockets = {"daemon-control"}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say("ready")).then(Say(answer));
  agent().move_home(sandbox().home() / std::string(120, 'd'));
  Daemon daemon(agent());

  daemon.start();
  Thread thread = daemon.connect().start();
  thread.run("start");
  agent().use("via_daemon");
  agent().run("go on", thread.id());

  QA_WITNESS("control: the path is too long for a socket address",
             daemon.endpoint().socket.string(), SizeIs(Gt(sizeof(sockaddr_un::sun_path))));
  QA_WITNESS("the command line's turn ran in the daemon", thread.finish().answer, Eq(answer));
  QA_WITNESS("stop reaches it too", daemon.stop().state, Eq("stopped"));
}

}  // namespace
}  // namespace qa
