#include "qa/thread.h"

#include <algorithm>
#include <array>
#include <csignal>

#include <fmt/core.h>

#include "agent/event_log.h"
#include "agent/plugins.h"
#include "agent/transcripts.h"
#include "base/mutants.h"
#include "base/random.h"

namespace qa {
namespace {

using Kind = Order::Kind;

constexpr Duration kTranscriptLag = std::chrono::seconds(5);

// What a wait for an order is for, and what the driver must be able to do.
struct OrderTraits {
  const char* name;
  Feature feature;
};

OrderTraits TraitsOf(Kind kind) {
  using enum Feature;
  constexpr std::array<OrderTraits, 13> kTraits = {{{"handshake", kThreads},
                                                    {"start", kThreads},
                                                    {"send", kThreads},
                                                    {"resume", kResume},
                                                    {"fork", kFork},
                                                    {"read", kHistory},
                                                    {"steer", kSteer},
                                                    {"follow_up", kFollowUp},
                                                    {"interrupt", kInterrupt},
                                                    {"decide", kApproval},
                                                    {"rename", kRename},
                                                    {"leave", kSharedThreads},
                                                    {"loaded", kSharedThreads}}};
  return kTraits.at(static_cast<std::size_t>(kind));
}

}  // namespace

struct Connection::State {
  Agent& agent;
  Client client;
  std::shared_ptr<EventLog> log;
  std::vector<Connection> further_hosts;

  ~State() {
    if (client.process() != nullptr) agent.forget(*client.process());
  }

  bool can(Feature feature) const {
    return agent.driver().features(agent.target().spec().driver_options).contains(feature);
  }

  void require(Feature feature, const std::string& method) const {
    if (can(feature)) return;
    throw InputError(
        fmt::format("the driver \"{}\" has no {}(); put its capability among the scenario's needs",
                    agent.target().spec().driver, method));
  }

  void wait(const std::string& what, const std::function<bool()>& ready,
            std::optional<Duration> timeout = {}) {
    client.wait_until(what, ready, timeout);
    for (const std::size_t frame : log->used_frames()) client.take(frame);
  }

  Answer ask(const Order& order) {
    const OrderTraits traits = TraitsOf(order.kind);
    require(traits.feature, traits.name);
    for (const Json& frame : log->order(order)) client.send(frame);
    wait(fmt::format("the answer to {}()", traits.name), [&] { return log->answer().has_value(); });
    Answer answer = log->answer().value_or(Answer());
    if (!answer.misuse.empty()) throw InputError(answer.misuse);
    if (!answer.refusal.empty()) Fail(answer.refusal);
    return answer;
  }

  // An agent may write its transcript after it has reported. What then never comes is for the
  // scenario's witnesses to miss.
  void let_transcript_catch_up(const std::string& session) const {
    const std::string reply = log->last_reply(session);
    const auto has_reply = [&](const Transcript& stored) {
      return stored.session == session && std::ranges::count(stored.replies, reply) > 0;
    };
    if (reply.empty()) return;
    std::ignore = agent.processes().waiter().within(
        {.what = "the last reply in the transcript",
         .ready =
             [&] { return std::ranges::any_of(agent.stored_transcripts().transcripts, has_reply); },
         .paths = {TranscriptFolder(agent)},
         .timeout = kTranscriptLag});
  }
};

Connection::Connection(Agent& agent, Client client, const Link& link, Handshake handshake)
    : state_(new State{agent, std::move(client), agent.open_log(link)}) {
  if (state_->client.process() != nullptr) agent.rely_on(*state_->client.process());
  state_->client.listen([log = state_->log](std::string_view text, const Json& frame) {
    return log->receive({text, frame});
  });
  if (handshake == Handshake::kPerform) this->handshake();
}

Connection Connection::Launch(Agent& agent, const std::string& name, const std::string& command,
                              const Order& purpose, Handshake handshake) {
  Link link{.kind = Link::Kind::kConversation, .id = RandomUuid()};
  link.session = purpose.kind == Kind::kResume ? purpose.session : link.id;
  Processes& processes = agent.processes();
  Command host = agent.command(command, {{"session", link.session}, {"origin", purpose.session}});
  return {agent, Client::Spawn(processes, processes.waiter(), std::move(host), {name}), link,
          handshake};
}

Connection Connection::Stdio(Agent& agent, const std::string& name, Handshake handshake) {
  return Launch(agent, name, "serve_stdio", {Kind::kStart}, handshake);
}

Connection Connection::To(Agent& agent, const Endpoint& endpoint, const std::string& name,
                          Handshake handshake) {
  Processes& processes = agent.processes();
  return {agent,
          Client::Connect(processes, processes.waiter(), endpoint, {name}),
          {.kind = Link::Kind::kConversation, .id = RandomUuid()},
          handshake};
}

void Connection::handshake() { state_->ask({Kind::kHandshake}); }

Thread Connection::open(const Order& order) {
  const Answer answer = state_->ask(order);
  if (order.kind == Kind::kResume && !answer.session.empty() && answer.session != order.session)
    Fail(fmt::format("asked for the session {}, the agent opened {}", order.session,
                     answer.session));
  if (answer.host.empty())
    return {*this, order.kind == Kind::kResume ? order.session : answer.session};
  state_->let_transcript_catch_up(order.session);
  const std::string name = fmt::format("{}-{}", client().name(), state_->further_hosts.size() + 2);
  return state_->further_hosts
      .emplace_back(Launch(state_->agent, name, answer.host, order, Handshake::kPerform))
      .open({.kind = Kind::kStart, .mcp_servers = order.mcp_servers});
}

Thread Connection::start(const std::vector<McpCommand>& mcp_servers) {
  Order order{Kind::kStart};
  for (const McpCommand& server : mcp_servers) {
    state_->require(Feature::kMcpServers, "start(mcp_servers)");
    order.mcp_servers.push_back({server.name, state_->agent.plugins().watch_stdio(server).second});
  }
  return open(order);
}

Thread Connection::resume(const std::string& id) {
  if (id.empty()) throw InputError("cannot resume a conversation whose id is empty");
  Order order{Kind::kResume, id};
  for (const Transcript& stored : state_->agent.stored_transcripts().transcripts) {
    if (stored.session != id) continue;
    order.transcript = stored.file;
    order.stored = {stored.prompts, stored.replies};
  }
  return open(order);
}

std::vector<std::string> Connection::loaded() {
  std::vector<std::string> sessions = state_->ask({Kind::kLoaded}).loaded;
  if (sessions.empty() && Mutates("a session stays loaded")) return {"another-session"};
  Mistreat("loaded sessions", sessions);
  return sessions;
}

std::vector<Json> Connection::events(const std::string& id) const {
  const std::vector<std::size_t> numbers = state_->log->frames_about(id);
  std::vector<Json> all = client().received();
  if (numbers.size() < all.size() && Mutates(kConversationsLeak)) return all;
  std::vector<Json> frames;
  frames.reserve(numbers.size());
  for (const std::size_t number : numbers) frames.push_back(std::move(all.at(number)));
  Mistreat("events", frames);
  return frames;
}

std::optional<Json> Connection::approval_within(Duration timeout) {
  state_->require(Feature::kApproval, "approval_within");
  std::optional<Json> request;
  std::ignore = state_->agent.processes().waiter().within(
      {.what = "a request for approval",
       .ready = [&] { return (request = state_->log->take_any_approval()).has_value(); },
       .hopeless = [&] { return client().why_closed(); },
       .timeout = timeout});
  return request;
}

void Connection::close() {
  for (Connection& further : state_->further_hosts) further.close();
  client().close();
  if (Process* host = client().process()) {
    state_->agent.forget(*host);
    if (state_->agent.target().spec().host_needs_signal) host->signal(SIGTERM);
  }
  client().wait_for_close();
}

Client& Connection::client() const { return state_->client; }
std::shared_ptr<EventLog> Connection::log() const { return state_->log; }

Thread::Thread(Connection connection, std::string id)
    : connection_(std::move(connection)), id_(std::move(id)) {
  if (id_.empty()) Fail("the agent gave the conversation no id");
}

void Thread::send(const std::string& text) { link().ask({Kind::kSend, id_, text}); }

TurnReport Thread::wait(std::optional<Duration> timeout) {
  std::optional<TurnReport> report;
  link().wait(
      "the end of the turn", [&] { return (report = link().log->take_turn(id_)).has_value(); },
      timeout);
  return report.value_or(TurnReport());
}

TurnReport Thread::finish() {
  TurnReport report = wait();
  if (!report.completed) {
    Fail(fmt::format("the turn did not complete: {}", Excerpt(report.error, 600)));
  }
  return report;
}

TurnReport Thread::run(const std::string& text) {
  send(text);
  return finish();
}

History Thread::read() {
  if (link().can(Feature::kHistory)) {
    History history = link().ask({Kind::kRead, id_}).history;
    Mistreat("messages", history.prompts);
    Mistreat("messages", history.replies);
    if (history.busy && Mutates("a running turn is reported as idle")) history.busy = false;
    return history;
  }
  link().let_transcript_catch_up(id_);
  const Transcript stored = link().agent.transcript(id_);
  return {stored.prompts, stored.replies, link().log->busy(id_)};
}

void Thread::steer(const std::string& text) { link().ask({Kind::kSteer, id_, text}); }
void Thread::follow_up(const std::string& text) { link().ask({Kind::kFollowUp, id_, text}); }
void Thread::interrupt() { link().ask({Kind::kInterrupt, id_}); }

Thread Thread::fork() {
  return Mutates("a fork is the original itself") ? *this : connection_.open({Kind::kFork, id_});
}

Json Thread::next_approval() {
  link().require(Feature::kApproval, "next_approval");
  std::optional<Json> request;
  link().wait("a request for approval", [&] {
    const bool over = link().log->has_ended_turn(id_);
    return (request = link().log->take_approval(id_)).has_value() || over;
  });
  if (!request) Fail("the turn ended, and the client was not asked for approval");
  return std::move(*request);
}

void Thread::decide(const Json& approval, Consent consent) {
  link().ask({.kind = Kind::kDecide, .session = id_, .approval = approval, .consent = consent});
}

void Thread::rename(const std::string& name) { link().ask({Kind::kRename, id_, name}); }
void Thread::leave() { link().ask({Kind::kLeave, id_}); }

void Thread::wait_for_unload() {
  link().require(Feature::kSharedThreads, "wait_for_unload");
  link().wait("the host to unload " + id_, [&] { return link().log->take_unload(id_); });
}

std::vector<Json> Thread::events() const { return connection_.events(id_); }

}  // namespace qa
