// A second model beside the main one, and what a user notices when its provider refuses.
#include "qa/sidecar.h"

#include <algorithm>

#include "qa/gateway.h"
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

class MemorySidecar : public Scenario {
 protected:
  // The user writes in chat if the agent runs its sidecar only there, and else through a client.
  void send(const std::string& text) {
    if (target().spec().commands.contains("gateway")) {
      if (!gateway_) gateway_.emplace(agent(), std::vector<std::string>{"alice"});
      gateway_->chat().post("dm:alice", "alice", text);
    } else {
      if (!thread_) thread_ = Connection::Stdio(agent()).start();
      thread_->send(text);
    }
  }

  void await_reply() { gateway_ ? (void)gateway_->next_reply() : (void)thread_->finish(); }

  // Returns once the sidecar has read it too, and has used its script.
  void converse(const std::string& text) {
    send(text);
    await_reply();
    QA_WITNESS_WITHIN("the sidecar is given the turn, and gets to its last step", 20s,
                      side_.finished() && side_.last_request().mentions(text), IsTrue());
  }

  // The most copies of the note in one request of the main model. A note that comes after a turn
  // has to wait for another.
  std::size_t copies_of_note() {
    for (int turn = 0; turn < 2; ++turn) converse(token("later"));
    std::size_t most = 0;
    for (const Request& request : main_.requests()) {
      std::size_t copies = 0;
      for (auto at = request.body.find(note_); at != std::string::npos;
           at = request.body.find(note_, at + 1))
        ++copies;
      most = std::max(most, copies);
    }
    return most;
  }

  void TearDown() override {
    if (gateway_) gateway_->stop();
    if (thread_) thread_->connection().close();
  }

  const Sidecar sidecar_{target()};
  const std::string prompt_ = token("prompt");
  const std::string note_ = token("note");
  mock::Conversation& side_ = mock().conversation("sidecar", sidecar_.requests());
  mock::Conversation& main_ = mock().conversation("main").then(Say("done").repeated());

 private:
  std::optional<Gateway> gateway_;
  std::optional<Thread> thread_;
};

Step RateLimit(const std::string& seconds) {
  return HttpError(429, "Too many requests").with_header("Retry-After", seconds);
}

QA_SCENARIO_F(MemorySidecar, NoteReachesTheMainModelOnce, .needs = {"sidecar"}, .timeout = 8min) {
  side_.then(sidecar_.note(note_)).then(sidecar_.rest());

  converse(prompt_);

  QA_WITNESS("the main model gets the note once", copies_of_note(), Eq(1));
}

QA_SCENARIO_F(MemorySidecar, OneConversationServesAllTurns, .needs = {"resident_sidecar"}) {
  const std::string thought = token("thought");
  const std::string later = token("later");
  side_.then(Say(thought)).then(sidecar_.rest());

  converse(prompt_);
  converse(later);

  QA_WITNESS("it has each turn once, in order", side_.last_request().prompts(),
             AllOf(InOrder(HasSubstr(prompt_), HasSubstr(later)), ExactlyOnce(HasSubstr(prompt_)),
                   ExactlyOnce(HasSubstr(later))));
  QA_WITNESS("and its own earlier reply", side_.last_request().replies(), ExactlyOnce(thought));
}

QA_SCENARIO_F(MemorySidecar, ShortRateLimitIsWaitedOutAndLosesNothing, .needs = {"sidecar"},
              .timeout = 8min) {
  side_.then(RateLimit("3")).then(sidecar_.note(note_)).then(sidecar_.rest());

  converse(prompt_);

  const std::vector<Request> asked = side_.requests();
  const std::chrono::duration<double> pause = asked.at(1).received_at - asked.at(0).received_at;
  QA_WITNESS("it waits for the seconds that it was told", pause.count(), Ge(3));
  QA_WITNESS("it asks about the same turn again", asked.at(1).mentions(prompt_), IsTrue());
  QA_WITNESS("the main model gets the note once", copies_of_note(), Eq(1));
}

QA_SCENARIO_F(MemorySidecar, LongRateLimitHoldsTheSidecarButNotTheReply, .needs = {"sidecar"},
              .timeout = 8min) {
  side_.then(RateLimit("4000").repeated());

  send(prompt_);
  waiter().until({.what = "the sidecar's request",
                  .ready = [&] { return side_.request_count() > 0; },
                  .timeout = Gateway::kPatience});

  QA_WITNESS_WITHIN("the main model is asked meanwhile", 15s, main_.request_count(), Gt(0));
  await_reply();
  std::ignore = waiter().within({.what = "a further request",
                                 .ready = [&] { return side_.request_count() > 1; },
                                 .timeout = 5s});
  QA_WITNESS("the sidecar does not ask again", side_.request_count(), Eq(1));
}

QA_SCENARIO_F(MemorySidecar, NextModelTakesOverFromOneThatIsForbidden,
              .needs = {"sidecar", "sidecar_fallback"}, .timeout = 8min) {
  side_.then(HttpError(403, "You may not use this model"));
  side_.then(sidecar_.note(note_)).then(sidecar_.rest());

  converse(prompt_);

  const std::vector<Request> asked = side_.requests();
  QA_WITNESS("another model is asked", asked.at(1).model, Ne(asked.at(0).model));
  QA_WITNESS("about the same turn", asked.at(1).mentions(prompt_), IsTrue());
  QA_WITNESS("the main model gets its note once", copies_of_note(), Eq(1));
}

}  // namespace
}  // namespace qa
