// The agent as a server in the foreground, for any number of clients.
//
//   Server server(agent(), "websocket");
//   Thread thread = server.connect("alice").start();
//
// The target file's "servers" say how each kind starts and where it listens; the shipped kinds are
// named like their capabilities. It runs until stop() or the scenario's end, and its death ends any
// wait as FAIL unless Agent::forget() was told. Test thread only.
#pragma once

#include <memory>
#include <string>

#include "qa/thread.h"

namespace qa {

class Server {
 public:
  // Returns once it listens. A `port` other than 0 belongs in the scenario's `.ports`.
  Server(Agent& agent, const std::string& kind, int port = 0);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Only starts the program, for a scenario in which it is to fail.
  static Process& Spawn(Agent& agent, const std::string& kind, int port);

  Connection connect(const std::string& name = "client",
                     Connection::Handshake handshake = Connection::Handshake::kPerform);
  const Endpoint& endpoint() const;
  Process& process() const;
  Exit stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
