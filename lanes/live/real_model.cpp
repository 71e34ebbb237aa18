// What must hold whatever a real model chooses to say or do.
#include "qa/live.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;
using namespace std::chrono_literals;

QA_SCENARIO(Live, TurnCompletesOnARealModel, .needs = {"shell", "transcripts"}, .timeout = 10min) {
  const std::string text = token("text");
  const std::string prompt = "Use the shell to write " + text + " into out.txt.";
  const auto& model = UseLiveModel();

  Turn& turn = agent().start(prompt);
  turn.process().wait(5min);
  turn.finish();

  QA_WITNESS("the model got the prompt", model.last_request().prompts(),
             Contains(HasSubstr(prompt)));
  QA_WITNESS("the transcript has it", agent().transcript(turn.session()).prompts,
             Contains(HasSubstr(prompt)));
  observe("out.txt", sandbox().exists("out.txt") ? Json(sandbox().read("out.txt")) : Json());
}

QA_SCENARIO(Live, RunningServerCompletesATurn, .needs = {"websocket"}, .timeout = 10min,
            .network = Network::kHost) {
  const std::string prompt = "Answer with the word " + token("word") + " and nothing else.";
  Thread thread = AttachToLiveServer().start();

  thread.send(prompt);
  const TurnReport turn = thread.wait(5min);

  QA_WITNESS("the turn completed", turn.completed, IsTrue());
  QA_WITNESS("the server kept the prompt", thread.read().prompts, Contains(prompt));
  observe("the answer", turn.answer);
}

}  // namespace
}  // namespace qa
