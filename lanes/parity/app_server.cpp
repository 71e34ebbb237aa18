// What the clients of codex's app-server receive, on this build and on its oracle.
#include "qa/json_rpc.h"
#include "qa/parity.h"
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

using namespace testing;

// The estimate depends on the length of a build's own prompt.
Step Counted(const Step& step) { return step.with_usage({100, 10}); }

// A thread whose start has been announced, so that no frame about it races with the first turn.
Thread Announced(Connection connection) {
  Thread thread = connection.start();
  connection.client().peek({{"method", "thread/started"}});
  return thread;
}

QA_SCENARIO(Parity, HandshakeAndErrors, .needs = {"app_server_protocol"}) {
  Compare([] {
    Connection connection = Connection::Stdio(agent(), "client", Connection::Handshake::kSkip);
    JsonRpc rpc(connection.client(), JsonRpc::Envelope::kBare);
    const Json early = rpc.try_call("thread/start", Json::object());
    connection.handshake();
    Announced(connection);
    rpc.try_call("initialize", {{"clientInfo", {{"name", "again"}, {"version", "1"}}}});
    rpc.try_call("thread/read", {{"threadId", "no id"}});
    rpc.try_call("turn/start", Json::object());
    QA_WITNESS("an early request is refused", TextAt(early, "/error/message"), Not(IsEmpty()));
  });
}

QA_SCENARIO(Parity, TextTurn, .needs = {"app_server_protocol"}) {
  const std::string answer = token("answer");
  Compare([&] {
    mock().conversation("main").then(Counted(Say(answer).with_reasoning("Let me think.")));
    QA_WITNESS("the answer came", Announced(Connection::Stdio(agent())).run("start").answer,
               Eq(answer));
  });
}

QA_SCENARIO(Parity, ToolTurn, .needs = {"app_server_protocol", "shell"}) {
  const std::string text = token("text");
  Compare([&] {
    mock()
        .conversation("main")
        .then(Counted(target().shell("printf " + text + " > out")))
        .then(Counted(Say("done")));
    Announced(Connection::Stdio(agent())).run("start");
    QA_WITNESS("the tool ran", sandbox().read("out"), Eq(text));
  });
}

QA_SCENARIO(Parity, Steer, .needs = {"app_server_protocol", "steer"}) {
  const std::string answer = token("answer");
  Compare([&] {
    Gate& gate = mock().gate("thinking");
    mock().conversation("main").then(Counted(Say("first").after(gate))).then(Counted(Say(answer)));
    Thread thread = Announced(Connection::Stdio(agent()));
    thread.send("start");
    wait_for_held(gate);
    thread.connection().client().peek({{"method", "item/completed"}});
    thread.steer("change of plan");
    gate.open();
    QA_WITNESS("the steer was answered", thread.finish().answer, Eq(answer));
  });
}

QA_SCENARIO(Parity, Interrupt, .needs = {"app_server_protocol", "interrupt"}) {
  const std::string answer = token("answer");
  Compare([&] {
    Gate& gate = mock().gate("never opened");
    mock().conversation("main").then(Say("unsaid").after(gate)).then(Counted(Say(answer)));
    Thread thread = Announced(Connection::Stdio(agent()));
    thread.send("start");
    wait_for_held(gate);
    thread.connection().client().peek({{"method", "item/completed"}});
    thread.interrupt();
    QA_WITNESS("the turn did not complete", thread.wait().completed, IsFalse());
    QA_WITNESS("the next turn works", thread.run("again").answer, Eq(answer));
  });
}

QA_SCENARIO(Parity, Approval, .needs = {"app_server_protocol", "approval"}) {
  const std::string text = token("text");
  Compare([&] {
    auto& model = mock().conversation("main");
    for (const char* file : {"yes", "no"}) {
      model.then(
          Counted(target().call("guarded_shell", {{"command", "printf " + text + " > " + file}})));
    }
    model.then(Counted(Say("done")));
    Thread thread = Announced(Connection::Stdio(agent()));
    thread.send("start");
    thread.decide(thread.next_approval(), Consent::kAccept);
    thread.decide(thread.next_approval(), Consent::kDecline);
    thread.finish();
    QA_WITNESS("the accepted command ran", sandbox().read("yes"), Eq(text));
  });
}

QA_SCENARIO(Parity, TwoClients, .needs = {"app_server_protocol", "shared_threads", "websocket"}) {
  const std::string answer = token("answer");
  Compare([&] {
    mock().conversation("main").then(Counted(Say("alone"))).then(Counted(Say(answer)));
    Server server(agent(), "websocket");
    Thread alice = Announced(server.connect("alice"));
    Connection bob = server.connect("bob");
    bob.loaded();  // The reply follows whatever was sent to the client before.
    alice.run("start");
    bob.loaded();
    Thread joined = bob.resume(alice.id());
    bob.loaded();
    alice.run("go on");
    QA_WITNESS("the second client got the answer", joined.finish().answer, Eq(answer));
  });
}

}  // namespace
}  // namespace qa
