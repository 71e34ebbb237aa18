#pragma once

#include "dialect/codec.h"
#include "http/server.h"
#include "provider/conversation.h"
#include "provider/gate.h"
#include "provider/journal.h"
#include "qa/mock/internal/debugging.h"

namespace qa::mock {

// Carries one step to one client, through its delay, gates and fault. Lives on the provider's
// thread, for as long as the client waits.
class Delivery : public std::enable_shared_from_this<Delivery> {
 public:
  struct Context {
    HttpServer& server;
    Journal& journal;
    std::atomic<int>& stalled;  // How many replies a fault holds back.
    ScriptedConversation& conversation;
    std::shared_ptr<Exchange> exchange;
    std::shared_ptr<const Request> request;
    std::uint64_t serial;
  };

  Delivery(Context context, Step::Data step)
      : context_(std::move(context)), step_(std::move(step)) {}

  // `holder` may be empty.
  void start(const internal::ReplyHolder& holder);

 private:
  using Stage = void (Delivery::*)();

  void pass_delay();
  void pass_first_gate();
  void answer();
  void pass_on(Relayed relayed);
  void send_first_half();
  void send_second_half();
  void break_off(Fault fault);

  void render();
  void write(std::string_view bytes);
  void pass(Gate* gate, Stage next);
  void suspend();
  void on_hangup();
  void note(std::string kind, std::string summary, Json detail = Json::object()) const;
  Turn turn() const { return {*context_.request, step_.reply, context_.serial}; }

  Context context_;
  Step::Data step_;
  HttpHead head_;
  std::string body_;
  std::size_t half_ = 0;
  bool streamed_ = false;
  bool stalled_ = false;
  ReplyGate* waiting_at_ = nullptr;
  std::shared_ptr<void> hold_;
};

}  // namespace qa::mock
