#include "provider/delivery.h"

#include <fmt/core.h>

#include "dialect/routes.h"
#include "script/names.h"

namespace qa::mock {
namespace {

constexpr const char* kScriptedFailure = "The server had an error while processing your request.";

}  // namespace

// Only the exchange owns a suspended delivery, so one whose client left is never resumed.
void Delivery::start(const internal::ReplyHolder& holder) {
  if (!holder) return pass_delay();
  const auto resume = [weak = weak_from_this()] {
    const auto self = weak.lock();
    if (!self || !self->hold_) return;
    self->hold_.reset();
    self->pass_delay();
  };
  suspend();
  hold_ =
      holder({context_.conversation.name(), Describe(step_), step_.relay ? Json() : ToJson(step_),
              [&server = context_.server, resume] { server.post(resume); }});
  if (!hold_) pass_delay();
}

void Delivery::pass_delay() {
  if (step_.delay.count() <= 0) return pass_first_gate();
  suspend();
  context_.server.post_after(step_.delay, [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->pass_first_gate();
  });
}

void Delivery::pass_first_gate() { pass(step_.after, &Delivery::answer); }

void Delivery::answer() {
  if (!step_.relay) return send_first_half();
  suspend();
  // Trouble counts even if the client has left, since the recording then lacks this exchange.
  step_.relay(
      context_.server.context(), context_.request,
      [weak = weak_from_this(), &journal = context_.journal, name = context_.conversation.name(),
       asked = Describe(*context_.request)](Relayed relayed) {
        if (!relayed.trouble.empty()) {
          journal.add_violation(name, {relayed.trouble_kind, relayed.trouble},
                                relayed.may_retry() ? asked : "");
        } else if (relayed.last) {
          journal.withdraw(asked);
        }
        if (const auto self = weak.lock()) self->pass_on(std::move(relayed));
      });
}

void Delivery::pass_on(Relayed relayed) {
  Exchange& exchange = *context_.exchange;
  const HttpHead head = {relayed.status, relayed.content_type, relayed.headers};
  if (!relayed.said.is_null()) {
    note("reply", fmt::format("the upstream answered with HTTP {}", relayed.status),
         std::move(relayed.said));
  }
  if (!streamed_ && relayed.last) {
    if (relayed.trouble.empty() || relayed.may_retry()) return exchange.send(head, relayed.body);
    const Codec& codec = CodecFor(context_.request->dialect);
    return exchange.send({.status = 400}, Dump(codec.error(400, "qa-mock: " + relayed.trouble)));
  }
  if (!std::exchange(streamed_, true)) exchange.begin(head);
  exchange.write(relayed.body);
  relayed.last ? exchange.end() : suspend();
}

void Delivery::send_first_half() {
  if (step_.fault == Fault::kStallBeforeHeaders) return break_off(Fault::kStallBeforeHeaders);
  render();
  const bool plain = !streamed_ && !step_.fault;
  context_.exchange->begin(head_, plain ? body_.size() : std::string::npos);
  write(std::string_view(body_).substr(0, half_));
  pass(step_.paused_at, &Delivery::send_second_half);
}

void Delivery::send_second_half() {
  if (step_.fault && step_.fault != Fault::kSliceBytes) return break_off(*step_.fault);
  if (context_.journal.has_listener()) note("reply", Describe(step_), ToJson(step_));
  write(std::string_view(body_).substr(half_));
  context_.exchange->end();
}

void Delivery::break_off(Fault fault) {
  stalled_ = fault == Fault::kStallBeforeHeaders || fault == Fault::kStallInBody;
  if (stalled_) ++context_.stalled;
  note("fault", std::string(Name(fault)) + ": " + Describe(step_));
  if (stalled_) return suspend();
  if (fault == Fault::kReset) return context_.exchange->reset();
  if (streamed_ && fault != Fault::kTruncate) {
    EventStream events(FramingOf(*context_.request));
    events.bytes() = body_.substr(0, half_);
    if (fault == Fault::kErrorEvent) {
      CodecFor(context_.request->dialect).stream_error(turn(), kScriptedFailure, events);
    } else {
      // Anthropic's clients skip events that they do not know by name.
      const bool named = context_.request->dialect == Dialect::kAnthropic;
      events.add(named ? "content_block_delta" : "", "{not json");
    }
    write(std::string_view(events.bytes()).substr(half_));
  }
  context_.exchange->end();
}

void Delivery::render() {
  const Codec& codec = CodecFor(context_.request->dialect);
  if (step_.fault == Fault::kErrorEvent && !context_.request->stream) {
    step_.failure = Failure{.status = 500, .message = kScriptedFailure};
    step_.fault.reset();
  }
  head_.headers = step_.headers;
  streamed_ = context_.request->stream && !step_.failure;
  if (streamed_) {
    EventStream events(FramingOf(*context_.request));
    codec.stream(turn(), events);
    events.close();
    if (FramingOf(*context_.request) == Framing::kEvents) head_.content_type = "text/event-stream";
    half_ = events.half();
    body_ = std::move(events.bytes());
    return;
  }
  if (step_.failure) {
    head_.status = step_.failure->status;
    const Json& body = step_.failure->body;
    body_ = body.is_string()
                ? body.get<std::string>()
                : Dump(body.is_null() ? codec.error(head_.status, step_.failure->message) : body);
  } else {
    body_ = Dump(codec.whole(turn()));
  }
  half_ = body_.size() / 2;
}

void Delivery::write(std::string_view bytes) {
  if (step_.fault != Fault::kSliceBytes) return context_.exchange->write(bytes);
  for (const char& byte : bytes) context_.exchange->write({&byte, 1});
}

void Delivery::pass(Gate* gate, Stage next) {
  if (gate == nullptr) return (this->*next)();
  const auto resume = [weak = weak_from_this(), gate, next] {
    const auto self = weak.lock();
    if (!self) return;
    self->waiting_at_ = nullptr;
    self->note("released", "gate " + gate->name(), {{"gate", gate->name()}});
    (*self.*next)();
  };
  // A client that sees the gate holding can rely on the first half having been sent.
  suspend();
  auto& barrier = static_cast<ReplyGate&>(*gate);
  if (!barrier.hold(this, [&server = context_.server, resume] { server.post(resume); })) {
    return (this->*next)();
  }
  waiting_at_ = &barrier;
  note("held", "gate " + gate->name(), {{"gate", gate->name()}});
}

void Delivery::suspend() {
  context_.exchange->suspend([self = shared_from_this()] { self->on_hangup(); });
}

void Delivery::on_hangup() {
  context_.conversation.count_hangup();
  if (stalled_) --context_.stalled;
  if (waiting_at_ != nullptr) waiting_at_->abandon(this);
  note("hangup", "the client left before the end of: " + Describe(step_));
}

void Delivery::note(std::string kind, std::string summary, Json detail) const {
  context_.journal.add(context_.conversation.name(), std::move(kind), std::move(summary),
                       std::move(detail));
}

}  // namespace qa::mock
