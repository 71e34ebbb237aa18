// libvterm: a program's output goes in, and screens and the bytes for its input come out. Not
// thread-safe.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "qa/process.h"
#include "qa/screen.h"

struct VTerm;

namespace qa {

class Emulator {
 public:
  // Throws HarnessError for a size outside Terminal's limits, as resize() does.
  explicit Emulator(TerminalSize size);
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;
  ~Emulator();

  // Returns what was drawn: the start of a character or a title waits here for its end.
  std::string feed(std::string_view bytes);
  void resize(TerminalSize size);

  void type(std::string_view text);
  void paste(std::string_view text);
  void press(std::string_view key);
  // The keys, and the answers to the program's queries, since the last call.
  std::string take_input();

  // While the program is inside a synchronized update, the screen from before it.
  Screen screen() const;
  // All that has been drawn.
  Screen latest() const;
  const std::deque<std::string>& scrollback() const { return scrollback_; }

 private:
  struct Callbacks;
  void draw(std::string_view text);

  std::unique_ptr<VTerm, void (*)(VTerm*)> vterm_;
  std::string unfinished_;
  std::string recent_;  // Enough to find a marker that is split over two pieces.
  std::optional<Screen> before_update_;
  std::string input_;
  std::string title_;
  bool cursor_visible_ = true;
  std::deque<std::string> scrollback_;
};

}  // namespace qa
