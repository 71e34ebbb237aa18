// The provider answers with an HTTP error.
#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

QA_SCENARIO(Resilience, ServerErrorIsRetriedUntilSuccess, .needs = {"retries"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  agent().use("retries", {{"count", 2}});
  auto& model = mock().conversation("main", FirstPrompt(prompt));
  model.then(HttpError(500, "first")).then(HttpError(500, "second")).then(Say(answer));

  QA_WITNESS("the last retry brought the answer", agent().run(prompt).answer(), Eq(answer));
  QA_WITNESS("it took three requests", model.request_count(), Eq(3));
  QA_WITNESS("the prompt was not repeated in the history", target().prompts(model.last_request()),
             ExactlyOnce(HasSubstr(prompt)));
}

QA_SCENARIO(Resilience, RetriesStopAtTheConfiguredCount, .needs = {"retries"}) {
  agent().use("retries", {{"count", 2}});
  auto& model = mock().conversation("main").then(HttpError(500, "still down").repeated());

  const Turn& turn = agent().start("start").wait();

  QA_WITNESS("there was one request and two retries", model.request_count(), Eq(3));
  QA_WITNESS("the turn failed", turn.succeeded(), IsFalse());
  QA_WITNESS("the user is told why", turn.error(), Not(IsEmpty()));
}

std::chrono::milliseconds PauseBeforeTheRetry(const Step& refusal) {
  const std::string prompt = Scenario::token("prompt");
  const std::string answer = Scenario::token("answer");
  auto& model = Scenario::mock().conversation(prompt, FirstPrompt(prompt));
  model.then(refusal).then(Say(answer));
  QA_WITNESS("the retry brought the answer", Scenario::agent().run(prompt).answer(), Eq(answer));
  const std::vector<Request> requests = model.requests();
  return 1ms * ((requests.at(1).received_at - requests.at(0).received_at) / 1ms);
}

// The control is the agent's own backoff, which would pass for any header that asks for less.
QA_SCENARIO(Resilience, RetryAfterIsHonoured, .needs = {"retry_after"}, .timeout = 180s) {
  const Step refusal = HttpError(429, "slow down");
  const auto asked = std::chrono::ceil<std::chrono::seconds>(
      2 * PauseBeforeTheRetry(refusal.with_header("Retry-After", "0")) + 1s);

  const auto pause =
      PauseBeforeTheRetry(refusal.with_header("Retry-After", std::to_string(asked.count())));

  // A timer may fire a little early.
  QA_WITNESS("it waited as long as it was told to", pause.count(), Ge((asked - 100ms) / 1ms));
}

QA_SCENARIO(Resilience, PermanentErrorIsAVisibleFailure, .needs = {"retries", "transcripts"}) {
  const std::string error = token("error");
  agent().use("retries", {{"count", 2}});
  auto& model = mock().conversation("main").then(HttpError(400, error).repeated());

  const Turn& turn = agent().start("start").wait();

  QA_WITNESS("the turn failed", turn.succeeded(), IsFalse());
  QA_WITNESS("the user is shown the provider's message", turn.error(), HasSubstr(error));
  QA_WITNESS("it was not retried", model.request_count(), Eq(1));
  const Transcript transcript = agent().transcript(turn.session());
  QA_WITNESS("the transcript has the prompt", transcript.prompts, ElementsAre("start"));
  QA_WITNESS("it claims no completion", transcript.completed_turns, Eq(0));
}

QA_SCENARIO(Resilience, ByDefaultARefusedRequestIsAVisibleFailure) {
  const std::string error = token("error");
  mock().conversation("main").then(HttpError(400, error).repeated());

  const Turn& turn = agent().start(token("prompt")).wait();

  QA_WITNESS("the turn failed", turn.succeeded(), IsFalse());
  QA_WITNESS("the user is shown the provider's message", turn.error(), HasSubstr(error));
}

const Cases<int> kRefusals = {{"rate_limited", 429, {"rate_limit_fallback"}},
                              {"unavailable", 503, {"outage_fallback"}}};

QA_SCENARIO_P(Resilience, NextModelTakesOverWithinTheTurn, kRefusals,
              .needs = {"model_fallback", "retries"}) {
  const std::string spare = token("spare");
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  agent().use("retries", {{"count", 1}});
  agent().use("fallback_model", {{"model", spare}});
  auto& second = mock().conversation("second model", mock::Model(spare)).then(Say(answer));
  auto& first = mock().conversation("first model").then(HttpError(param(), "not now"));

  QA_WITNESS("the turn ends with the second model's answer", agent().run(prompt).answer(),
             Eq(answer));
  QA_WITNESS("the first model was asked", target().prompts(first.last_request()),
             Contains(HasSubstr(prompt)));
  QA_WITNESS("the second got the same prompts", target().prompts(second.last_request()),
             Eq(target().prompts(first.last_request())));
}

}  // namespace
}  // namespace qa
