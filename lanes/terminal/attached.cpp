// One conversation, shared by a terminal and a protocol client.
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/server.h"
#include "qa/tui.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Terminal, AClientsTurnAppearsAndSparesTheDraft,
            .needs = {"attach_terminal", "thread_history"}) {
  const std::string earlier = token("earlier");
  const std::string draft = token("draft");
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main").then(Say(earlier)).then(Say(answer)).then(Say("done"));
  Server server(agent(), "websocket");
  Thread thread = server.connect().start();
  thread.run("start");
  Tui tui(agent(), server.endpoint(), thread.id());
  tui.wait_for_answer(earlier);
  tui.type(draft);
  tui.wait_for(draft);

  QA_WITNESS("the client got the answer", thread.run(prompt).answer, Eq(answer));

  QA_WITNESS("the turn stands above the draft", tui.wait_for(answer).lines(),
             InOrder(HasSubstr(prompt), HasSubstr(answer), HasSubstr(draft)));
  QA_WITNESS("the model got the prompt, and not the draft", model.last_request().prompts(),
             AllOf(Contains(HasSubstr(prompt)), Each(Not(HasSubstr(draft)))));
  tui.capture("The client's turn, and the draft");
  tui.submit(" finished");
  thread.finish();
  QA_WITNESS("typing goes on where it stopped", thread.read().prompts,
             ElementsAre("start", prompt, draft + " finished"));
}

QA_SCENARIO(Terminal, ATypedTurnReachesTheClient, .needs = {"attach_terminal"}) {
  const std::string earlier = token("earlier");
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main").then(Say(earlier)).then(Say(answer));
  Server server(agent(), "websocket");
  Thread thread = server.connect().start();
  thread.run("start");
  Tui tui(agent(), server.endpoint(), thread.id());
  tui.wait_for_answer(earlier);

  tui.submit(prompt);

  QA_WITNESS("the client was told the answer", thread.finish().answer, Eq(answer));
  QA_WITNESS("its events carry the typed prompt", Dump(thread.events()), HasSubstr(prompt));
  QA_WITNESS("the model saw one history", target().prompts(model.last_request()),
             InOrder("start", prompt));
  QA_WITNESS("the terminal shows both turns", tui.wait_for_answer(answer).lines(),
             InOrder(HasSubstr(earlier), HasSubstr(prompt), HasSubstr(answer)));
}

}  // namespace
}  // namespace qa
