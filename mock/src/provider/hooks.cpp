#include "qa/mock/internal/hooks.h"

#include <algorithm>

#include "provider/engine.h"

namespace qa::mock::internal {

std::vector<const Conversation*> Conversations(Provider& provider) {
  const std::vector<ScriptedConversation*> all = EngineOf(provider).conversations();
  return {all.begin(), all.end()};
}

void HoldRequests(Provider& provider, std::function<bool(std::function<void()>)> hold) {
  EngineOf(provider).hold_requests_with(std::move(hold));
}

void AlterReplies(Provider& provider, std::function<Alteration(const ReplyPlace&)> choose) {
  EngineOf(provider).intercept_with([choose = std::move(choose)](const Engine::StepPlace& place,
                                                                 Step::Data& step) {
    Reply& reply = step.reply;
    const Alteration alteration =
        choose({place.conversation, place.step, place.name, Describe(step), !reply.calls.empty()});
    if (alteration == Alteration::kCallsDoubled) {
      for (ToolCall call : std::vector(reply.calls)) {
        call.id += "_again";
        reply.calls.push_back(std::move(call));
      }
    }
    if (alteration != Alteration::kReplaced) return;
    if (reply.calls.empty() || !reply.text.empty()) reply.text = "an altered reply";
    // No agent has the tool, so the call does nothing, and is still answered.
    for (ToolCall& call : reply.calls) call = {.name = "do_nothing", .id = call.id};
    step.failure.reset();
    step.fault.reset();
    step.relay = nullptr;
  });
}

void AlterRecords(Provider& provider,
                  std::function<void(std::size_t, const Request&, const Recorder&)> keep) {
  Engine& engine = EngineOf(provider);
  engine.record_with([&engine, keep = std::move(keep)](const ScriptedConversation& conversation,
                                                       const Request& request) {
    const std::vector<ScriptedConversation*> all = engine.conversations();
    keep(std::ranges::find(all, &conversation) - all.begin(), request,
         [&](std::size_t place, Request shown) {
           all.at(place)->record(std::make_shared<const Request>(std::move(shown)));
         });
  });
}

Step Overheard(const Step& forward, std::function<void(const Json& said)> listener) {
  Step::Data data = forward.data();
  data.relay = [relay = data.relay, listener = std::move(listener)](
                   boost::asio::io_context& io, const std::shared_ptr<const Request>& request,
                   const std::function<void(Relayed)>& done) {
    relay(io, request, [listener, done](Relayed relayed) {
      if (!relayed.said.is_null()) listener(relayed.said);
      done(std::move(relayed));
    });
  };
  return Step(std::move(data));
}

}  // namespace qa::mock::internal
