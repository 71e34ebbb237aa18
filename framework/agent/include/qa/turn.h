// One run of the agent, from a prompt to its exit. It is the target's one-shot command or, if there
// is none, a host that is started for this turn alone. Owned by the Agent. Test thread only.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "qa/agent_event.h"
#include "qa/process.h"

namespace qa {

class Agent;

class Turn {
 public:
  Turn(Agent& agent, const std::string& prompt, const std::string& session);
  ~Turn();

  // Waits for the exit, whatever it is.
  Turn& wait();
  // Waits for the exit, and ends the scenario as FAIL unless the turn succeeded.
  Turn& finish();
  // Sends the signal, and waits for the exit.
  Turn& end_with(int signal);

  // It exited with 0 and reported a completed turn. Some agents exit with 0 after a failure.
  bool succeeded() const;
  std::string session() const;
  // What the agent gives as the turn's result; by default, the last of replies().
  std::string answer() const;
  // Each text that the agent showed its user.
  std::vector<std::string> replies() const;
  std::string error() const;
  // The lines of its stdout that are JSON objects.
  std::vector<Json> events() const;
  Process& process() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
