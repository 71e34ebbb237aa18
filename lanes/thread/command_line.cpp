// Messages that the command line queues for a daemon's conversation.
#include "qa/daemon.h"
#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Thread, AMessageQueuedByIdOrNameRunsOnce, .needs = {"queue", "thread_history"}) {
  const std::string name = token("name");
  const std::string by_id = token("by-id");
  const std::string by_name = token("by-name");
  auto& model = mock().conversation("main");
  model.then(Say("ready")).then(Say("one")).then(Say("two")).then(Say("last"));
  Daemon daemon(agent());
  daemon.start();
  Thread thread = daemon.connect().start();
  thread.run("start");
  thread.rename(name);

  for (const auto& [address, text] : {std::pair(thread.id(), by_id), std::pair(name, by_name)}) {
    Process& queue = agent().spawn("queue", {{"thread", address}, {"text", text}});
    if (!QA_WITNESS("the message was accepted", queue.wait().describe(), Eq("exit code 0"))) return;
    thread.finish();
  }
  thread.run("end");

  QA_WITNESS("the model got each once", target().prompts(model.last_request()),
             AllOf(ExactlyOnce(HasSubstr(by_id)), ExactlyOnce(HasSubstr(by_name))));
  QA_WITNESS("each was one turn", thread.read().prompts,
             ElementsAre("start", by_id, by_name, "end"));
  QA_WITNESS("with its own answer", thread.read().replies,
             ElementsAre("ready", "one", "two", "last"));
}

QA_SCENARIO(Thread, QueueingForAnUnknownThreadChangesNothing,
            .needs = {"queue", "transcripts", "thread_history", "shared_threads"}) {
  const std::string nobody = token("nobody");
  const std::string delivered = token("delivered");
  mock().conversation("main").then(Say("ready")).then(Say("done"));
  Daemon daemon(agent());
  daemon.start();
  Thread thread = daemon.connect().start();
  thread.run("start");

  Process& refused = agent().spawn("queue", {{"thread", nobody}, {"text", token("lost")}});
  QA_WITNESS("it is an error", refused.wait().code, Ne(0));
  agent().spawn("queue", {{"thread", thread.id()}, {"text", delivered}}).wait();
  QA_WITNESS("a well-addressed message is answered", thread.finish().answer, Eq("done"));

  QA_WITNESS("the error names the thread", refused.err(), HasSubstr(nobody));
  QA_WITNESS("only the well-addressed message arrived", thread.read().prompts,
             ElementsAre("start", delivered));
  QA_WITNESS("no conversation was opened", thread.connection().loaded(), ElementsAre(thread.id()));
  QA_WITNESS("none was stored", agent().transcripts().size(), Eq(1U));
}

}  // namespace
}  // namespace qa
