// The translation between one run or connection of an agent and the framework's own words: frames
// become events, and orders become frames. docs/adding-an-agent.md has an example.
//
// A Protocol never blocks and touches no process or file; the framework does the waiting. Its
// methods are called one at a time, receive() on the reader's thread, so that the agent's own
// requests get their answers whatever the scenario is waiting for. It must not trust a frame's
// shape.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "qa/agent_event.h"
#include "qa/process.h"

namespace qa {

// A conversation as its host tells it.
struct History {
  std::vector<std::string> prompts;
  std::vector<std::string> replies;
  bool busy = false;  // A turn is running.
};
void to_json(Json& json, const History& history);

enum class Consent { kAccept, kDecline };

// An MCP server that the agent is to start, and to speak with over stdio.
struct McpCommand {
  std::string name;
  std::vector<std::string> command;
};

// What a scenario asks of the agent; each kind is described at its namesake in qa/thread.h. Only
// those that the driver's features cover are given, and one at a time.
struct Order {
  enum class Kind {
    kHandshake,
    kStart,
    kSend,
    kResume,
    kFork,
    kRead,
    kSteer,
    kFollowUp,
    kInterrupt,
    kDecide,
    kRename,
    kLeave,
    kLoaded,
  };

  Kind kind = Kind::kHandshake;
  std::string session;
  std::string text;  // The message, or the new name.
  Json approval;     // kDecide: the request of an event::ApprovalAsked.
  Consent consent = Consent::kDecline;
  std::filesystem::path transcript;     // kResume: the session's file, if there is one.
  History stored;                       // kResume: what that holds.
  std::vector<McpCommand> mcp_servers;  // kStart.
};

// How an order ended.
struct Answer {
  std::string refusal;  // The agent refused, in these words. The scenario is FAIL.
  std::string misuse;   // The order makes no sense now, for this reason. The scenario is UNTESTED.
  std::string session;  // kStart and kFork.
  History history;      // kRead.
  std::vector<std::string> loaded;  // kLoaded.
  // kStart, kResume and kFork: the conversation needs a host of its own, which this command of the
  // target starts. That host gets a handshake and kStart; see Link::session.
  std::string host;
};

// One line of output, or one message.
struct Frame {
  std::string_view text;
  const Json& json;  // A string, if the text is not JSON.
};

// What a Protocol makes of a frame or an order.
struct Translation {
  std::vector<AgentEvent> events;
  std::vector<Json> frames;      // To be sent to the agent.
  std::optional<Answer> answer;  // Ends the order in progress.
  // The session whose turn the received frame is about, for Thread::events().
  std::string about;
  // The received frame answers one that this Protocol sent, so no wait of the scenario may take it.
  bool own = false;
  // How the received frame breaks the agent's protocol. The scenario is FAIL.
  std::string breach;
};

class Protocol {
 public:
  virtual ~Protocol() = default;

  virtual void receive(const Frame& frame, Translation& out) = 0;
  // Starts the order. It is over once this or a later call sets `out.answer`.
  virtual void order(const Order& order, Translation& out);
  // A one-shot run has ended, and all its output has been received.
  virtual void end(const Exit& /*exit*/, std::string_view /*standard_error*/,
                   Translation& /*out*/) {}
};

}  // namespace qa
