#include "qa/server.h"

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/random.h"
#include "target/description.h"
#include "wire/listening.h"

namespace qa {
namespace {

struct Launch {
  Process& process;
  Endpoint endpoint;
};

Launch LaunchServer(Agent& agent, const ServerSpec& entry, int port) {
  const std::string id = RandomHex(8);
  const std::string token = RandomHex(24);
  Json values = {{"port", std::to_string(port)}, {"id", id}, {"token", token}};
  const auto filled = [&](const std::string& text) {
    return TextAt(agent.expand(text, values), "");
  };
  Endpoint endpoint{.socket = filled(entry.socket),
                    .resource = filled(entry.resource),
                    .token = filled(entry.token)};
  if (endpoint.socket.empty()) endpoint.port = port;
  values["socket"] = endpoint.socket;
  if (!endpoint.token.empty()) {
    agent.processes().waiter().timeline().redactor().add_secret(endpoint.token);
    values["token"] = endpoint.token;
    values["token_file"] =
        agent.sandbox().write(agent.sandbox().tmp() / ("token-" + id), endpoint.token);
  }
  Command command{.name = agent.target().name() + "-server"};
  const Json environment = agent.expand(entry.environment, values);
  if (environment.is_object()) command.environment = environment.get<Variables>();
  return {agent.spawn(entry.command, values, std::move(command)), endpoint};
}

// The pattern's first group, or empty if it has none.
std::string WaitForAnnouncement(Waiter& waiter, const Process& server, const std::string& pattern) {
  const Pattern expression(pattern);
  std::string group;
  const auto found_in = [&](std::string text) {
    text.resize(text.rfind('\n') + 1);  // Half a line could hold half a port.
    const std::optional<Match> match = expression.find(text);
    if (match) group = match->text(1);
    return match.has_value();
  };
  waiter.until({.what = fmt::format("{} to print /{}/", server.name(), pattern),
                .ready = [&] { return found_in(server.err()) || found_in(server.out()); },
                .last_seen = [&] { return server.describe(); },
                .hopeless = [&] { return server.exit() ? server.describe() : ""; }});
  return group;
}

LeasedPort ChoosePort(Agent& agent, const ServerSpec& entry) {
  if (entry.port == ServerSpec::Port::kFree) return LeaseFreePort(agent.processes());
  if (entry.port == ServerSpec::Port::kFixed) return LeasePort(entry.fixed_port, agent.processes());
  if (entry.socket.empty() && entry.ready.empty()) {
    throw InputError(fmt::format(R"({}: a server on port 0 needs "ready" to tell its port)",
                                 agent.target().description().file.string()));
  }
  return {};
}

}  // namespace

struct Server::State {
  Agent& agent;
  LeasedPort port;
  Launch launch;
};

Server::Server(Agent& agent, const std::string& kind, int port) {
  const ServerSpec& entry = agent.target().spec().servers.named(kind);
  LeasedPort chosen = port == 0 ? ChoosePort(agent, entry) : LeasedPort{port};
  Launch launch = LaunchServer(agent, entry, chosen.number);
  if (!entry.ready.empty()) {
    const std::string announced =
        WaitForAnnouncement(agent.processes().waiter(), launch.process, entry.ready);
    if (launch.endpoint.socket.empty() && chosen.number == 0) {
      launch.endpoint.port = std::atoi(announced.c_str());
      RecordAllocatedPort(launch.endpoint.port);
    }
  } else {
    WaitUntilListening(agent.processes(), launch.endpoint, launch.process);
  }
  agent.rely_on(launch.process);
  state_ = std::make_unique<State>(State{agent, std::move(chosen), std::move(launch)});
}

Server::~Server() = default;

Process& Server::Spawn(Agent& agent, const std::string& kind, int port) {
  return LaunchServer(agent, agent.target().spec().servers.named(kind), port).process;
}

Connection Server::connect(const std::string& name, Connection::Handshake handshake) {
  return Connection::To(state_->agent, endpoint(), name, handshake);
}

const Endpoint& Server::endpoint() const { return state_->launch.endpoint; }
Process& Server::process() const { return state_->launch.process; }

Exit Server::stop() {
  state_->agent.forget(process());
  return process().stop();
}

}  // namespace qa
