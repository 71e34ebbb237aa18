// One script, in each wire format that the agent can be set to speak.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;
using mock::Dialect;

Cases<Dialect> Dialects() {
  return {{"chat", Dialect::kOpenAiChat, {"openai_chat"}},
          {"responses", Dialect::kOpenAiResponses, {"openai_responses"}},
          {"anthropic", Dialect::kAnthropic, {"anthropic_messages"}},
          {"gemini", Dialect::kGemini, {"gemini_generate"}}};
}

QA_SCENARIO_P(Task, ToolTurnCompletesInDialect, Dialects(), .needs = {"shell"}) {
  const std::string output = token("output");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main");
  model.then(target().shell("echo " + output + " | tee out.txt").with_reasoning("I will run it."));
  model.then(Say(answer));

  const Turn& turn = agent().run("start");

  QA_WITNESS("the agent spoke this dialect", model.last_request().dialect, Eq(param()));
  QA_WITNESS("the tool ran", sandbox().read("out.txt"), Eq(output + "\n"));
  QA_WITNESS("the model saw its output", model.tool_results(), ElementsAre(HasSubstr(output)));
  QA_WITNESS("the answer arrived whole", turn.answer(), Eq(answer));
}

}  // namespace
}  // namespace qa
