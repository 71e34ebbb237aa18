// Who sees what, when several clients share a host.
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Thread, SubscribersSeeTheSameEventsAndABystanderNone,
            .needs = {"shared_threads", "websocket", "shell"}) {
  const std::string answer = token("answer");
  auto& model = mock().conversation("main");
  model.then(Say("ready")).then(target().shell("true")).then(Say(answer));
  Server server(agent(), "websocket");
  Connection bystander = server.connect("bystander");
  Thread creator = server.connect("creator").start();
  creator.run("start");
  Thread first = server.connect("first").resume(creator.id());
  Thread second = server.connect("second").resume(creator.id());

  QA_WITNESS("one subscriber got the answer", first.run("go on").answer, Eq(answer));
  QA_WITNESS("so did the other", second.finish().answer, Eq(answer));

  QA_WITNESS("both saw the same events in the same order", second.events(),
             AllOf(Not(IsEmpty()), ElementsAreArray(first.events())));
  // The reply follows whatever was sent to the bystander before.
  QA_WITNESS("the bystander is on the same host", bystander.loaded(), Contains(creator.id()));
  QA_WITNESS("the bystander saw no event", bystander.events(creator.id()), IsEmpty());
}

QA_SCENARIO(Thread, ABystanderSeesNothingOfAnotherClientsChild,
            .needs = {"shared_threads", "websocket", "delegate", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string answer = token("answer");
  mock().conversation("child", FirstPrompt(task)).then(target().answer(answer));
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  parent.then(target().delegate(task)).then(Say("done"));
  Server server(agent(), "websocket");
  Connection bystander = server.connect("bystander");
  Thread thread = server.connect("owner").start();

  thread.run(prompt);

  const std::vector<Transcript> children = agent().children_of(thread.id());
  QA_WITNESS("the child answered its parent", parent.tool_results(), Contains(HasSubstr(answer)));
  if (!QA_WITNESS("the child has a transcript", children.size(), Eq(1U))) return;
  const std::string child = children.front().session;
  QA_WITNESS("the owner saw the answer", Dump(thread.connection().client().received()),
             HasSubstr(answer));
  // The reply follows whatever was sent to the bystander before.
  QA_WITNESS("the bystander is on the same host", bystander.loaded(), Contains(child));
  QA_WITNESS("the bystander saw no event of the parent", bystander.events(thread.id()), IsEmpty());
  QA_WITNESS("the bystander saw no event of the child", bystander.events(child), IsEmpty());
}

}  // namespace
}  // namespace qa
