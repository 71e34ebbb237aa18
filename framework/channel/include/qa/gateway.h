// The agent as a chat gateway, on a chat bus of its own; see docs/channel.md. Link
// QaLanes::channel. Needs "telegram_gateway".
//
//   Gateway gateway(agent(), {"alice"});
//   gateway.chat().post("dm:alice", "alice", "hello");
//   QA_WITNESS("it answers", gateway.next_reply().text, Eq(answer));
//
// Its death ends any wait as FAIL. Test thread only.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "qa/agent.h"
#include "qa/mock/chat_bus.h"

namespace qa {

// An HTTP request that asks for a run.
struct Webhook {
  std::string token;
  std::string key;  // Its Idempotency-Key.
  std::string prompt;
};

class Gateway {
 public:
  // Before scaling: how long it may take to start, and to reply.
  static constexpr Duration kPatience = std::chrono::minutes(3);

  // Returns once it polls for updates. It is set to answer the `allowed` users only.
  Gateway(Agent& agent, const std::vector<std::string>& allowed);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  mock::ChatBus& chat();
  // Waits for the bot's earliest message, at any address, that no call has returned yet.
  mock::ChatMessage next_reply();
  // All of the bot's messages. After stop(), no more can come.
  std::vector<mock::ChatMessage> replies() const;
  // Delivers the message's update a second time.
  void redeliver(const mock::ChatMessage& message);

  // Posts all at once with curl, and returns the HTTP status of each. Needs "webhook", and
  // agent().use("webhook", {{"token", ...}}) before the gateway is made.
  std::vector<int> post_webhooks(const std::vector<Webhook>& webhooks);
  // Has it start one run after the delay. Needs "schedule".
  void schedule(std::chrono::seconds delay, const std::string& prompt);
  // The sender of each admitted message, as its audit names them, which may be by a pseudonym.
  // Needs "audit".
  std::vector<std::string> audited_senders();

  // TERM, and waits for the exit.
  Exit stop();
  // Again, after stop().
  void start();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
