// A command that the agent may run only with the client's consent.
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

using namespace testing;

Step GuardedWrite(const std::string& text, const std::string& file) {
  return Scenario::target().call("guarded_shell", {{"command", "printf " + text + " > " + file}});
}

QA_SCENARIO(Thread, OnlyAnAcceptedCommandRuns, .needs = {"approval"}) {
  const std::string accepted = token("accepted");
  const std::string declined = token("declined");
  auto& model = mock().conversation("main");
  model.then(GuardedWrite(accepted, "yes")).then(GuardedWrite(declined, "no"));
  model.then(Say("done").repeated());
  Thread thread = Connection::Stdio(agent()).start();
  thread.send("start");

  const Json first = thread.next_approval();
  QA_WITNESS("nothing ran before the answer", sandbox().exists("yes"), IsFalse());
  thread.decide(first, Consent::kAccept);
  const Json second = thread.next_approval();
  thread.decide(second, Consent::kDecline);
  // After a refusal, some agents ask the model again and some end the turn.
  const TurnReport report = thread.finish();
  QA_WITNESS("the conversation goes on to an answer",
             model.request_count() > 2 ? report.answer : thread.run("go on").answer, Eq("done"));

  QA_WITNESS("the first request shows its command", Dump(first), HasSubstr(accepted));
  QA_WITNESS("the second request shows its command", Dump(second), HasSubstr(declined));
  QA_WITNESS("the accepted command ran", sandbox().read("yes"), Eq(accepted));
  QA_WITNESS("the declined command did not", sandbox().exists("no"), IsFalse());
  QA_WITNESS("the model got a result for each", model.tool_results(), SizeIs(2));
}

QA_SCENARIO(Thread, AnUnansweredCommandNeverRuns, .needs = {"approval", "thread_history"}) {
  const std::string accepted = token("accepted");
  const std::string ignored = token("ignored");
  auto& model = mock().conversation("main");
  model.then(GuardedWrite(accepted, "yes")).then(GuardedWrite(ignored, "no"));
  model.then(Say("gave up").optional());
  Thread thread = Connection::Stdio(agent()).start();
  thread.send("start");
  const Json first = thread.next_approval();
  QA_WITNESS("the client was asked about the first command", Dump(first), HasSubstr(accepted));
  thread.decide(first, Consent::kAccept);

  QA_WITNESS("and about the second", Dump(thread.next_approval()), HasSubstr(ignored));
  QA_WITNESS("the turn waits", thread.read().busy, IsTrue());
  thread.connection().close();

  QA_WITNESS("the accepted command ran", sandbox().read("yes"), Eq(accepted));
  QA_WITNESS("the unanswered one had not when its host ended", sandbox().exists("no"), IsFalse());
}

QA_SCENARIO(Thread, AChildsRequestForApprovalReachesTheClient, .needs = {"child_approval"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string text = token("text");
  auto& child = mock().conversation("child", FirstPrompt(task));
  child.then(GuardedWrite(text, "out")).then(target().answer("written"));
  mock()
      .conversation("parent", FirstPrompt(prompt))
      .then(target().delegate(task))
      .then(Say("done"));
  Thread thread = Connection::Stdio(agent()).start();
  thread.send(prompt);
  QA_WITNESS_WITHIN("the child starts", std::chrono::seconds(30), child.request_count(), Ge(1));

  const std::optional<Json> request = thread.connection().approval_within(std::chrono::seconds(15));

  QA_WITNESS("nothing ran before the answer", sandbox().exists("out"), IsFalse());
  if (!request) Fail("the client was not asked about the child's command");
  QA_WITNESS("the request shows the child's command", Dump(*request), HasSubstr(text));
  thread.decide(*request, Consent::kAccept);
  thread.finish();
  QA_WITNESS("the accepted command ran", sandbox().read("out"), Eq(text));
}

QA_SCENARIO(Thread, AReconnectingClientIsAskedAgain,
            .needs = {"approval", "shared_threads", "websocket"}) {
  const std::string text = token("text");
  mock().conversation("main").then(GuardedWrite(text, "out")).then(Say("done"));
  Server server(agent(), "websocket");
  Thread before = server.connect("before").start();
  before.send("start");
  QA_WITNESS("the client was asked", Dump(before.next_approval()), HasSubstr(text));

  before.connection().close();
  Thread after = server.connect("after").resume(before.id());
  const Json request = after.next_approval();

  QA_WITNESS("it was asked again", Dump(request), HasSubstr(text));
  QA_WITNESS("nothing ran meanwhile", sandbox().exists("out"), IsFalse());
  after.decide(request, Consent::kAccept);
  after.finish();
  QA_WITNESS("the command ran once accepted", sandbox().read("out"), Eq(text));
}

}  // namespace
}  // namespace qa
