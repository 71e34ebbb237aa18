// The conversation outgrows the model's context window.
#include <algorithm>

#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

constexpr int kWindow = 100'000;

mock::Matcher AsksForSummary(const Target& target) {
  return {"asks for a summary", [target](const Request& request) {
            if (!target.spec().wording.contains("compaction"))
              return request.compaction || request.tools.empty();
            return !request.messages.empty() &&
                   target.says("compaction", request.messages.back().text);
          }};
}

// An agent knows an overflow by the words of the provider whose API it speaks.
Step Overflow(const Request& request) {
  using enum mock::Dialect;
  if (request.dialect == kAnthropic)
    return HttpError(400, "prompt is too long: 100001 tokens > 100000 maximum");
  if (request.dialect == kGemini)
    return HttpError(
        400,
        "The input token count (100001) exceeds the maximum number of tokens allowed (100000).");
  return HttpError(400, "This model's maximum context length is 100000 tokens.");
}

QA_SCENARIO(Resilience, UsageNearTheWindowTriggersCompaction, .needs = {"compaction", "resume"}) {
  const std::string detail = token("detail");
  const std::string summary = token("summary");
  agent().use("context_window", {{"tokens", kWindow}});
  auto& model = mock().conversation("main", !AsksForSummary(target()));
  auto& side = mock().conversation("compaction").then(Say(summary).repeated());
  model.then(Say(detail).with_usage({.input_tokens = kWindow / 2}));
  model.then(Say("nearly full").with_usage({.input_tokens = kWindow - 1000}));
  model.then(Say("done").repeated());  // An agent may compact at once, and then go on by itself.

  const std::string session = agent().run("first").session();
  agent().run("second", session);
  agent().run("third", session);

  QA_WITNESS("half a window is sent as it stands", model.requests().at(1).replies(),
             ElementsAre(detail));
  QA_WITNESS("a side conversation was given the history",
             std::ranges::any_of(side.requests(), Mentions(detail)), IsTrue());
  QA_WITNESS("the next turn has the summary in its place", model.last_request().mentions(summary),
             IsTrue());
  QA_WITNESS("and not the old reply", model.last_request().mentions(detail), IsFalse());
}

QA_SCENARIO(Resilience, OverflowErrorTriggersCompaction,
            .needs = {"overflow_compaction", "resume"}) {
  const std::string detail = token("detail");
  const std::string summary = token("summary");
  const std::string answer = token("answer");
  agent().use("context_window", {{"tokens", kWindow}});
  auto& model = mock().conversation("main", !AsksForSummary(target()));
  auto& side = mock().conversation("compaction").then(Say(summary).repeated());
  model.then(Say(detail));
  model.then(Compute(Overflow));
  model.then(Say(answer).repeated());

  const std::string session = agent().run("first").session();
  // An agent may compact at once, or fail this turn and compact before the next.
  agent().start("second", session).wait();

  QA_WITNESS("the session goes on", agent().run("third", session).answer(), Eq(answer));
  QA_WITNESS("a side conversation was given the history",
             std::ranges::any_of(side.requests(), Mentions(detail)), IsTrue());
  QA_WITNESS("the next turn has the summary in its place", model.last_request().mentions(summary),
             IsTrue());
  QA_WITNESS("and not the old reply", model.last_request().mentions(detail), IsFalse());
}

}  // namespace
}  // namespace qa
