#include "qa/client.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include <fmt/core.h>

#include "base/mutants.h"
#include "wire/frame_log.h"
#include "wire/transport.h"

namespace qa {
namespace {

constexpr int kLastPort = 65535;

void CheckEndpoint(const Endpoint& endpoint) {
  const bool has_port = endpoint.port > 0 && endpoint.port <= kLastPort;
  if (endpoint.socket.empty() ? !has_port : endpoint.port != 0) {
    throw HarnessError("an endpoint needs either a port from 1 to 65535 or a socket");
  }
  const auto breaks_line = [](unsigned char c) { return c <= ' '; };
  if (std::ranges::any_of(endpoint.token + endpoint.resource, breaks_line)) {
    throw HarnessError("an endpoint's token and resource cannot hold spaces or line ends");
  }
}

// The driver has read the frame as it came, so the conversation goes on.
Json AsRead(const Json& frame) {
  return Mutates("the frames that a client reads are empty") ? Json::object() : frame;
}

}  // namespace

struct Client::State {
  State(Waiter& waiting, std::shared_ptr<FrameLog> frames, std::unique_ptr<Transport> line)
      : waiter(waiting), log(std::move(frames)), transport(std::move(line)) {}

  Waiter& waiter;
  std::shared_ptr<FrameLog> log;
  std::unique_ptr<Transport> transport;
  std::unordered_set<const Json*> taken;
  int sent_count = 0;
  std::mutex sending;  // A listener sends on the reader's thread.

  ~State() { log->listen({}); }

  void send(std::string text) {
    const std::scoped_lock lock(sending);
    if (!log->why_closed().empty()) return;
    log->note_sent(text);
    transport->send(std::move(text));
  }

  std::string why_closed() const {
    transport->check_for_end();
    return log->why_closed();
  }

  // A wait that sets `found`. It looks at each frame once.
  Wait find(const FrameWait& wanted, const Json*& found) {
    return {.what = fmt::format("{} on client {}", wanted.what, log->options().name),
            .ready =
                [this, &wanted, &found, index = std::size_t{0}]() mutable {
                  while ((found = log->at(index)) != nullptr && !wanted.accepts(*found)) ++index;
                  return found != nullptr;
                },
            .last_seen = [this] { return log->describe(); },
            .hopeless = [this] { return why_closed(); },
            .timeout = wanted.timeout};
  }

  FrameWait taking(const FrameWait& wanted) {
    const auto takes = [this, &wanted](const Json& frame) {
      return !taken.contains(&frame) && wanted.accepts(frame) && taken.insert(&frame).second;
    };
    return {wanted.what, takes, wanted.timeout};
  }
};

Client Client::Spawn(Processes& processes, Waiter& waiter, Command command, ClientOptions options) {
  auto log = std::make_shared<FrameLog>(waiter, std::move(options));
  return Client(
      std::make_unique<State>(waiter, log, OpenStdio(processes, std::move(command), log)));
}

Client Client::Connect(Processes& processes, Waiter& waiter, const Endpoint& endpoint,
                       ClientOptions options) {
  CheckEndpoint(endpoint);
  waiter.timeline().redactor().add_secret(endpoint.token);
  auto log = std::make_shared<FrameLog>(waiter, std::move(options));
  return Client(std::make_unique<State>(waiter, log, OpenWebSocket(processes, endpoint, log)));
}

Client::Client(std::unique_ptr<State> state) : state_(std::move(state)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::send(const Json& frame) { send_raw(Dump(frame)); }

void Client::send_raw(std::string text) {
  ++state_->sent_count;
  state_->transport->check_for_end();
  state_->send(std::move(text));
}

void Client::listen(Listener listener) {
  state_->log->listen([state = state_.get(), listener = std::move(listener)](std::string_view text,
                                                                             const Json& frame) {
    for (const Json& answer : listener(text, frame)) state->send(Dump(answer));
  });
}

void Client::wait_until(const std::string& what, const std::function<bool()>& ready,
                        std::optional<Duration> timeout) {
  state_->waiter.until({.what = fmt::format("{} on client {}", what, name()),
                        .ready =
                            [&] {
                              state_->log->check_whole();
                              return ready();
                            },
                        .last_seen = [&] { return state_->log->describe(); },
                        .hopeless = [&] { return why_closed(); },
                        .timeout = timeout});
}

void Client::take(std::size_t number) { state_->taken.insert(state_->log->at(number)); }

Json Client::next(const Json& pattern, std::optional<Duration> timeout) {
  return next_where({"a frame with " + Dump(pattern),
                     [&](const Json& frame) { return Fits(frame, pattern); }, timeout});
}

Json Client::next_where(const FrameWait& wait) {
  const Json* found = nullptr;
  state_->waiter.until(state_->find(state_->taking(wait), found));
  return AsRead(*found);
}

std::optional<Json> Client::next_within(const FrameWait& wait) {
  const Json* found = nullptr;
  if (!state_->waiter.within(state_->find(state_->taking(wait), found))) return std::nullopt;
  return std::make_optional<Json>(*found);
}

Json Client::peek(const Json& pattern) {
  const auto fits = [&](const Json& frame) { return Fits(frame, pattern); };
  const Json* found = nullptr;
  state_->waiter.until(state_->find({"a frame with " + Dump(pattern), fits}, found));
  return *found;
}

std::vector<Json> Client::received() const {
  state_->transport->check_for_end();
  std::vector<Json> frames;
  while (const Json* frame = state_->log->at(frames.size())) frames.push_back(AsRead(*frame));
  return frames;
}

std::vector<Json> Client::received(const Json& pattern) const {
  state_->transport->check_for_end();
  std::vector<Json> frames;
  for (std::size_t index = 0; const Json* frame = state_->log->at(index); ++index) {
    if (Fits(*frame, pattern)) frames.push_back(*frame);
  }
  return frames;
}

int Client::sent_count() const { return state_->sent_count; }

void Client::close() {
  const std::scoped_lock lock(state_->sending);
  state_->transport->close();
}

std::string Client::why_closed() const { return state_->why_closed(); }

std::string Client::wait_for_close(std::optional<Duration> timeout) {
  state_->waiter.until({.what = "the end of client " + name() + "'s connection",
                        .ready = [&] { return !why_closed().empty(); },
                        .last_seen = [&] { return state_->log->describe(); },
                        .timeout = timeout});
  return Mutates("a connection ends with no reason given") ? "closed" : why_closed();
}

const std::string& Client::name() const { return state_->log->options().name; }
Process* Client::process() const { return state_->transport->process(); }

}  // namespace qa
