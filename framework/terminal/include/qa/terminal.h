// A program on a pty, used as a person would: keys go in, and the rendered screen is read. Link
// QaLanes::terminal. See qa/tui.h for the agent's own interface.
//
//   Terminal terminal({.arguments = {"my-tool", "setup"}});
//   terminal.wait_for("Continue?");
//   terminal.press("Enter");
//   QA_WITNESS("it ends well", terminal.wait_for("Done").lines(), Contains("Done."));
//
// The evidence gets an asciicast, and the last screen as text and as a picture. The program runs
// until it ends or the scenario does. Use it inside a scenario, on the test's thread.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "qa/process.h"
#include "qa/screen.h"

namespace qa {

class Terminal {
 public:
  static constexpr TerminalSize kSmallest = {2, 2};
  static constexpr TerminalSize kLargest = {500, 200};
  static constexpr std::size_t kScrollbackLines = 10000;

  // `command.terminal` is the size; default: 80 by 24.
  explicit Terminal(Command command);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  // In both, a line end is sent as the Enter key is. A paste is bracketed if the program has asked
  // for that, and cannot hold an escape character.
  void type(std::string_view text);
  void paste(std::string_view text);
  // One character or one of Enter, Tab, Space, Backspace, Escape, Up, Down, Left, Right, Insert,
  // Delete, Home, End, PageUp, PageDown and F1 to F12, after any of Ctrl+, Alt+ and Shift+.
  void press(std::string_view key);
  void resize(TerminalSize size);

  // Each looks again after every piece of output, and returns the screen on which it held. Expiry
  // ends the scenario as UNTESTED, and the program's end as FAIL; both print the screen.
  Screen wait_until(const std::string& what, const std::function<bool(const Screen&)>& ready,
                    std::optional<Duration> timeout = {});
  // The text, or a match of the ECMAScript pattern, must stand within one row.
  Screen wait_for(const std::string& text, std::optional<Duration> timeout = {});
  Screen wait_for_match(const std::string& pattern, std::optional<Duration> timeout = {});
  Exit wait_for_exit(std::optional<Duration> timeout = {});

  Screen screen() const;
  // The lines that have left the top of the screen, oldest first.
  std::vector<std::string> scrollback() const;
  // Keeps the present screen in the evidence too. The report shows it under this title.
  void capture(const std::string& title);
  Process& process() const;

 private:
  struct State;
  std::shared_ptr<State> state_;  // Shared with the thread that reads the program's output.
};

}  // namespace qa
