// A stored conversation, continued by another process.
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace testing;

// `begin` runs a first turn in a process that then ends, and returns its session.
void ContinueInANewHost(const std::function<std::string(const std::string& prompt)>& begin) {
  const std::string prompt = Scenario::token("prompt");
  const std::string later = Scenario::token("later");
  const std::string first = Scenario::token("first");
  const std::string second = Scenario::token("second");
  auto& model = Scenario::mock().conversation("main");
  model.then(Say(first)).then(Say(second));
  const std::string session = begin(prompt);

  Thread thread = Connection::Stdio(Scenario::agent()).resume(session);
  thread.run(later);

  QA_WITNESS("the model got the earlier prompt", Scenario::target().prompts(model.last_request()),
             AllOf(InOrder(HasSubstr(prompt), HasSubstr(later)), ExactlyOnce(HasSubstr(prompt))));
  QA_WITNESS("the model got the earlier answer", model.last_request().replies(),
             ElementsAre(first));
  QA_WITNESS("the client reads both turns", thread.read(),
             FieldsAre(ElementsAre(prompt, later), ElementsAre(first, second), _));
  thread.connection().close();
}

std::string BeginInAHost(const std::string& prompt) {
  Thread thread = Connection::Stdio(Scenario::agent()).start();
  thread.run(prompt);
  thread.connection().close();
  return thread.id();
}

QA_SCENARIO(Thread, AFreshSessionLoadsInANewHost, .needs = {"thread_resume", "thread_history"}) {
  ContinueInANewHost(BeginInAHost);
}

QA_SCENARIO(Thread, AClientContinuesWhatTheCommandLineBegan,
            .needs = {"one_shot", "resume", "thread_resume", "thread_history"}) {
  ContinueInANewHost([](const std::string& prompt) { return agent().run(prompt).session(); });
}

QA_SCENARIO(Thread, TheCommandLineContinuesWhatAClientBegan,
            .needs = {"threads", "one_shot", "resume", "transcripts"}) {
  const std::string later = token("later");
  const std::string prompt = token("prompt");
  const std::string first = token("first");
  const std::string second = token("second");
  auto& model = mock().conversation("main").then(Say(first)).then(Say(second));
  const std::string session = BeginInAHost(prompt);

  QA_WITNESS("it is the same session", agent().run(later, session).session(), Eq(session));

  QA_WITNESS("the model got the earlier prompt", target().prompts(model.last_request()),
             AllOf(InOrder(HasSubstr(prompt), HasSubstr(later)), ExactlyOnce(HasSubstr(prompt))));
  QA_WITNESS("one transcript has both answers", agent().transcript(session).replies,
             ElementsAre(first, second));
}

}  // namespace
}  // namespace qa
