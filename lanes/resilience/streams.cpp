// The provider's stream breaks off, stalls or arrives in pieces.
#include <algorithm>

#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

const Cases<Fault> kBreaks = {{"truncated", Fault::kTruncate},
                              {"reset", Fault::kReset},
                              {"stalled", Fault::kStallInBody, {"idle_timeout"}}};

QA_SCENARIO_P(Resilience, BrokenStreamIsRetriedWithNoTextDoubled, kBreaks,
              .needs = {"retries", "resume"}) {
  const std::string next_prompt = token("next-prompt");
  const std::string answer = token("first-half") + token("second-half");
  agent().use("retries", {{"count", 3}});
  if (param() == Fault::kStallInBody) agent().use("idle_timeout", {{"milliseconds", 1000}});
  // Replies repeat, since a busy machine can make a sound one time out too.
  auto& later = mock().conversation("later", LastPrompt(next_prompt)).then(Say("done").repeated());
  auto& model = mock().conversation("main");
  model.then(Say(answer).with_fault(param())).then(Say(answer).repeated());

  Turn& turn = agent().start("start");
  wait_for_requests(model);
  QA_WITNESS_WITHIN("the request is sent again", 15s, model.request_count(), Ge(2));
  QA_WITNESS("the user gets the text once", turn.finish().replies(), ElementsAre(answer));

  agent().run(next_prompt, turn.session());
  QA_WITNESS("the history has it once", later.last_request().replies(), ElementsAre(answer));
}

// An agent that drops every request at once would pass for one that notices a fault.
void WitnessASoundTurn() {
  const std::string prompt = Scenario::token("sound");
  const std::string answer = Scenario::token("answer");
  Scenario::mock().conversation("sound", FirstPrompt(prompt)).then(Say(answer));
  QA_WITNESS("a sound stream gives its answer", Scenario::agent().run(prompt).answer(), Eq(answer));
}

QA_SCENARIO_P(Resilience, BrokenStreamFailsTheTurnWithoutRetries, kBreaks, .needs = {"retries"}) {
  agent().use("retries", {{"count", 0}});
  WitnessASoundTurn();
  if (param() == Fault::kStallInBody) agent().use("idle_timeout", {{"milliseconds", 1000}});
  // An agent may ask once more for the reply in one piece, which is no retry of the stream.
  auto& model =
      mock().conversation("main").then(Say("half of this").with_fault(param()).repeated());

  Turn& turn = agent().start("start");
  wait_for_requests(model);

  QA_WITNESS_WITHIN("the user is told of an error", 30s, turn.error(), Not(IsEmpty()));
  QA_WITNESS("half an answer is no success", turn.wait().succeeded(), IsFalse());
  QA_WITNESS("the stream was asked for once",
             std::ranges::count_if(model.requests(), &Request::stream), Eq(1));
}

QA_SCENARIO(Resilience, StallBeforeHeadersEndsInBoundedTime, .needs = {"idle_timeout", "retries"}) {
  agent().use("retries", {{"count", 0}});
  WitnessASoundTurn();
  agent().use("idle_timeout", {{"milliseconds", 1000}});
  auto& model = mock().conversation("main");
  model.then(Say("never sent").with_fault(Fault::kStallBeforeHeaders));

  Turn& turn = agent().start("start");
  wait_for_requests(model);

  QA_WITNESS_WITHIN("the agent gives up on the silent request", 8s, model.hangups(), Eq(1));
  QA_WITNESS("the turn failed", turn.wait().succeeded(), IsFalse());
  QA_WITNESS("the user is told why", turn.error(), Not(IsEmpty()));
}

void WitnessAnErrorAfterARequest(const Turn& turn, const mock::Conversation& model) {
  QA_WITNESS("the model was asked", model.request_count(), Ge(1));
  QA_WITNESS("a turn that fails says why", turn.error(), Not(IsEmpty()));
}

// Unlike those above, it leaves retries as they come, so it also suits an agent with no such
// setting.
QA_SCENARIO(Resilience, ByDefaultACutStreamGivesTheAnswerOnceOrAnError) {
  const std::string answer = token("first-half") + token("second-half");
  auto& model = mock().conversation("main");
  model.then(Say(answer).with_fault(Fault::kTruncate)).then(Say(answer).optional());

  const Turn& turn = agent().start(token("prompt")).wait();

  if (turn.succeeded()) {
    QA_WITNESS("a turn that succeeds has the answer once", turn.replies(), ElementsAre(answer));
  } else {
    WitnessAnErrorAfterARequest(turn, model);
  }
}

// An agent may ask for the rest, ask for all of it again, or give up. The user must not get a part
// for the whole.
QA_SCENARIO(Resilience, AnswerCutAtTheTokenLimitIsCompletedOrFlagged) {
  const std::string start = token("start");
  const std::string rest = token("rest");
  const auto go_on = [=](const Request& request) {
    return Say(request.mentions(start) ? rest : start + rest);
  };
  auto& model = mock().conversation("main");
  model.then(Say(start).with_finish(mock::Finish::kLength)).then(Compute(go_on).optional());

  const Turn& turn = agent().start(token("prompt")).wait();

  if (turn.succeeded()) {
    QA_WITNESS("a turn that succeeds has the whole answer", turn.answer(),
               AllOf(HasSubstr(start), HasSubstr(rest)));
  } else {
    WitnessAnErrorAfterARequest(turn, model);
  }
}

QA_SCENARIO(Resilience, StreamOfSingleBytesArrivesWhole, .needs = {"shell", "transcripts"}) {
  // Characters of two, three and four bytes, and a combining mark.
  const std::string text = token("text") + " größer 日本語 🦀 e\u0301";
  auto& model = mock().conversation("main");
  model.then(target().shell("printf %s '" + text + "' > out.txt").with_fault(Fault::kSliceBytes));
  model.then(Say(text).with_fault(Fault::kSliceBytes));

  const Turn& turn = agent().run("start");

  QA_WITNESS("the tool's arguments arrived whole", sandbox().read("out.txt"), Eq(text));
  QA_WITNESS("the answer arrived whole", turn.answer(), Eq(text));
  QA_WITNESS("it is stored whole", agent().transcript(turn.session()).replies, ElementsAre(text));
}

}  // namespace
}  // namespace qa
