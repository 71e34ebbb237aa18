#include "qa/gateway.h"

#include <csignal>
#include <mutex>

#include <fmt/core.h>

#include "base/mutants.h"
#include "base/pattern.h"
#include "qa/mock/internal/debugging.h"
#include "qa/mock/telegram.h"
#include "qa/templates.h"
#include "wait/remote.h"
#include "wire/listening.h"

namespace qa {

struct Gateway::State {
  explicit State(Agent& its_agent)
      : agent(its_agent),
        waiter(agent.processes().waiter()),
        port(LeaseFreePort(agent.processes())),
        listening(bus.listen(std::bind_front(&State::record_event, this))),
        telegram(bus, {.make_socket = [this] { return agent.processes().tcp_socket(); },
                       .on_call = std::bind_front(&State::record_call, this)}) {}

  void record_event(const mock::ChatEvent& event) {
    constexpr std::array kKinds = {"posted", "edited", "deleted", "reacted"};
    waiter.timeline().record(
        {"chat:" + event.message.address, kKinds.at(static_cast<std::size_t>(event.kind)),
         event.actor + ": " + Dump(Excerpt(event.message.text)), event.message});
    waiter.notify();
  }

  void record_call(const std::string& method, const Json& parameters) {
    waiter.timeline().record({"chat:telegram", "request", method, parameters});
    waiter.notify();
  }

  void wait(const std::string& what, const std::function<bool()>& ready) {
    waiter.until({.what = what,
                  .ready = ready,
                  .last_seen = [this] { return process->describe(); },
                  .hopeless = [this] { return process->exit() ? process->describe() : ""; },
                  .timeout = kPatience});
  }

  std::vector<mock::ChatMessage> replies() const {
    std::vector<mock::ChatMessage> messages = bus.messages();
    std::erase_if(messages, [](const mock::ChatMessage& message) {
      return message.sender != mock::ChatBus::kBot;
    });
    return messages;
  }

  std::string output_of(const std::string& command, const Json& values) {
    Process& client = agent.spawn(command, values, {.name = agent.target().name() + "-" + command});
    if (!client.wait(kPatience).succeeded()) Fail(client.describe());
    return client.out();
  }

  Agent& agent;
  Waiter& waiter;
  LeasedPort port;
  mock::ChatBus bus;
  std::shared_ptr<void> listening;
  mock::TelegramFace telegram;
  std::shared_ptr<void> live_page = Remote::OfferChat(
      waiter, [this](const Json& message) { mock::internal::PostInbound(bus, message); });
  Process* process = nullptr;
  std::size_t replies_taken = 0;
};

Gateway::Gateway(Agent& agent, const std::vector<std::string>& allowed)
    : state_(std::make_unique<State>(agent)) {
  Json ids = Json::array();
  for (const std::string& user : allowed)
    ids.push_back(std::to_string(mock::TelegramFace::UserId(user)));
  agent.use("telegram", {{"url", state_->telegram.url()},
                         {"token", mock::TelegramOptions().token},
                         {"allowed", ids},
                         {"port", state_->port.number}});
  start();
}

Gateway::~Gateway() = default;

void Gateway::start() {
  State& state = *state_;
  if (state.process != nullptr && !state.process->exit())
    throw HarnessError("the gateway is running; stop() it first");
  const int polls = state.telegram.polls();
  state.process =
      &state.agent.spawn("gateway", {}, {.name = state.agent.target().name() + "-gateway"});
  state.agent.rely_on(*state.process);
  state.wait("the gateway to poll for updates", [&] { return state.telegram.polls() > polls; });
}

Exit Gateway::stop() {
  state_->agent.forget(*state_->process);
  state_->process->signal(SIGTERM);
  return state_->process->wait(kPatience);
}

mock::ChatBus& Gateway::chat() { return state_->bus; }

std::vector<mock::ChatMessage> Gateway::replies() const {
  std::vector<mock::ChatMessage> messages = state_->replies();
  Mistreat("chat replies", messages);
  return messages;
}

mock::ChatMessage Gateway::next_reply() {
  const std::size_t index = state_->replies_taken++;
  state_->wait(fmt::format("reply {} of the gateway", index + 1),
               [&] { return state_->replies().size() > index; });
  return state_->replies().at(index);
}

void Gateway::redeliver(const mock::ChatMessage& message) {
  state_->telegram.redeliver(message.id);
}

std::vector<int> Gateway::post_webhooks(const std::vector<Webhook>& webhooks) {
  Agent& agent = state_->agent;
  const std::string url = fmt::format("http://127.0.0.1:{}{}", state_->port.number,
                                      FromTemplate(agent, "webhook_path"));
  std::vector<Process*> posts;
  posts.reserve(webhooks.size());
  for (const auto& [token, key, prompt] : webhooks) {
    posts.push_back(&agent.processes().spawn(
        {{"curl", "--silent", "--show-error", "--write-out", "\n%{http_code}", "--header",
          "Authorization: Bearer " + token, "--header", "Idempotency-Key: " + key, "--header",
          "Content-Type: application/json", "--data-raw",
          FromTemplate(agent, "webhook_body", {{"prompt", prompt}}), url},
         "webhook"}));
  }
  std::vector<int> statuses;
  for (Process* post : posts) {
    if (!post->wait(kPatience).succeeded()) Fail("a webhook got no answer: " + post->describe());
    const std::string out = post->out();
    const int status = std::stoi(out.substr(out.rfind('\n')));
    statuses.push_back(status >= 400 && Mutates(kFailuresAreHidden) ? 200 : status);
  }
  return statuses;
}

void Gateway::schedule(std::chrono::seconds delay, const std::string& prompt) {
  state_->output_of("schedule", {{"seconds", delay.count()}, {"prompt", prompt}});
}

std::vector<std::string> Gateway::audited_senders() {
  const Pattern sender(state_->agent.target().spec().captures.named("audited_sender"));
  const std::string audit = state_->output_of("audit", Json::object());
  std::vector<std::string> senders;
  for (const Match& match : sender.find_all(audit)) senders.push_back(match.value());
  Mistreat("entries of the audit", senders);
  return senders;
}

}  // namespace qa
