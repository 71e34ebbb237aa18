// The agent's own terminal interface, the same on every target. Needs "terminal".
//
//   Tui tui(agent());
//   tui.submit("start");
//   tui.wait_for_sign("approval");
//   tui.perform("accept");
//   tui.wait_for_answer("done");
//
// The target file's "terminal" has the keys of each action and the text of each sign. While this
// lives, the agent's death ends any wait as FAIL.
#pragma once

#include <string>

#include "qa/agent.h"
#include "qa/client.h"
#include "qa/terminal.h"

namespace qa {

class Tui : public Terminal {
 public:
  static constexpr TerminalSize kUsualSize = {100, 30};

  // Each returns once the agent takes input.
  explicit Tui(Agent& agent, TerminalSize size = kUsualSize);
  // Joins a conversation that a server holds. Needs "attach_terminal".
  Tui(Agent& agent, const Endpoint& server, const std::string& session,
      TerminalSize size = kUsualSize);
  ~Tui();

  // Types the prompt, or pastes one of several lines, and presses Enter.
  void submit(const std::string& prompt);
  // Waits until the text shows and the sign "busy" does not: the turn is over, and keys count
  // again.
  Screen wait_for_answer(const std::string& text);
  // Presses the keys of an action: "interrupt", "accept", "decline", or one of the target's own.
  void perform(const std::string& action);
  // Waits for what the agent shows in a state: "busy", "approval", "declined", "interrupted", or
  // one of the target's own. If the agent discards input as it draws that, waits until it listens.
  Screen wait_for_sign(const std::string& sign);
  // Performs "quit", and waits for the exit, whatever it is.
  Exit quit();

 private:
  Tui(Agent& agent, Command command);

  Agent& agent_;
};

}  // namespace qa
