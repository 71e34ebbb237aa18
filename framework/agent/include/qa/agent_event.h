// What an agent reports, in one form for every agent. A driver translates frames into these, and
// Turn and Thread are views of them.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "qa/mock/json.h"

namespace qa {
namespace event {

struct SessionOpened {};

// One whole text of the agent, as its user is shown it.
struct Reply {
  std::string text;
};

struct ToolStarted {
  std::string id;
  std::string name;
};

struct ToolEnded {
  std::string id;       // That of the model's call, if the agent tells it.
  bool failed = false;  // By a flag, status or exit code, never by the result's words.
};

struct ApprovalAsked {
  Json request;  // Comes back in the order that decides it.
};

// Also covers the follow-ups that this client queued behind the turn.
struct TurnEnded {
  bool completed = false;
  std::string error;   // In the agent's words.
  std::string answer;  // If the agent names a result. Otherwise the last reply is the answer.
};

struct SessionUnloaded {};

}  // namespace event

struct AgentEvent {
  using What =
      std::variant<event::SessionOpened, event::Reply, event::ToolStarted, event::ToolEnded,
                   event::ApprovalAsked, event::TurnEnded, event::SessionUnloaded>;

  std::string session;  // Empty if the agent names none.
  What what;
};

// What the agent said about one turn.
struct TurnReport {
  std::string session;
  std::string answer;      // As TurnEnded has it, or the last of `replies`.
  std::string error;       // Why the turn failed, in the agent's words.
  bool completed = false;  // The agent reported a successful end.
  std::vector<std::string> replies;
};

}  // namespace qa
