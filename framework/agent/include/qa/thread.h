// Conversations with an agent as its protocol clients have them.
//
//   Thread thread = Connection::Stdio(agent()).start();
//   thread.send("start");
//   wait_for_held(gate);
//   thread.steer("change of plan");
//   gate.open();
//   QA_WITNESS("the turn ended", thread.finish().answer, Eq("done"));
//
// Both classes are handles: the connection lasts until close(), or until its last Connection and
// Thread are gone. An agent that holds one conversation in each process gets a further host for a
// second one, which close() ends too. A refusal by the agent ends the scenario as FAIL, and so does
// a connection that closes during a wait. Quoted names are the capabilities that a method needs.
// Test thread only.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "qa/agent.h"
#include "qa/client.h"
#include "qa/protocol.h"

namespace qa {

class Thread;

class Connection {
 public:
  // kSkip is for scenarios about the handshake itself.
  enum class Handshake { kPerform, kSkip };

  // Starts the target's command "serve_stdio" as this connection's own host. Needs "threads".
  static Connection Stdio(Agent& agent, const std::string& name = "client",
                          Handshake handshake = Handshake::kPerform);
  // Server::connect() and Daemon::connect() are the usual ways to get one of these.
  static Connection To(Agent& agent, const Endpoint& endpoint, const std::string& name = "client",
                       Handshake handshake = Handshake::kPerform);

  void handshake();
  // MCP servers for this conversation alone need "thread_mcp_server".
  Thread start(const std::vector<McpCommand>& mcp_servers = {});
  // Opens a stored conversation or joins a live one, and follows its events. Needs "thread_resume".
  Thread resume(const std::string& id);
  // The ids of the conversations that the host has in memory. Needs "shared_threads".
  std::vector<std::string> loaded();
  // The frames about the turns of any conversation that this connection has received so far.
  std::vector<Json> events(const std::string& id) const;
  // The next request for approval of any conversation, a child's too; nothing if none comes in
  // time.
  std::optional<Json> approval_within(Duration timeout);
  // Disconnects. On stdio it also waits for the host to exit, however it does.
  void close();

  // The raw protocol. A frame that a Thread's wait has used is no longer there for a wait of yours.
  Client& client() const;

  // Internal.
  std::shared_ptr<EventLog> log() const;

 private:
  friend class Thread;
  struct State;
  Connection(Agent& agent, Client client, const Link& link, Handshake handshake);
  static Connection Launch(Agent& agent, const std::string& name, const std::string& command,
                           const Order& purpose, Handshake handshake);
  Thread open(const Order& order);

  std::shared_ptr<State> state_;
};

class Thread {
 public:
  // Also the session of its transcript, and of Agent::run().
  const std::string& id() const { return id_; }

  // Starts a turn, and returns once the agent has accepted it.
  void send(const std::string& text);
  // Waits for the end, whatever it is, of the earliest turn that has not been waited for, and of
  // the follow-ups that this connection queued behind it.
  TurnReport wait(std::optional<Duration> timeout = {});
  // The same, but ends the scenario as FAIL unless the turn completed.
  TurnReport finish();
  // send(), then finish().
  TurnReport run(const std::string& text);
  // From the host or, if its protocol cannot tell, from the transcript. Needs "thread_history".
  History read();

  // Adds a message to the running turn. Needs "steer".
  void steer(const std::string& text);
  // Queues a message for when the running turn has ended. Needs "follow_up".
  void follow_up(const std::string& text);
  // Asks for the running turn to stop; wait() then sees it end. Needs "interrupt".
  void interrupt();
  // A new conversation with this one's history. Needs "fork".
  Thread fork();

  // Waits until the agent asks for approval, and returns its request. Needs "approval".
  Json next_approval();
  void decide(const Json& approval, Consent consent);

  // Needs "queue".
  void rename(const std::string& name);
  // Stops following its events. Needs "shared_threads".
  void leave();
  // Waits until the host has dropped it from memory. Needs "idle_unload".
  void wait_for_unload();

  // The frames about its turns that this connection has received so far.
  std::vector<Json> events() const;
  Connection connection() const { return connection_; }

 private:
  friend class Connection;
  Thread(Connection connection, std::string id);
  Connection::State& link() const { return *connection_.state_; }

  Connection connection_;
  std::string id_;
};

}  // namespace qa
