// Records a terminal in the evidence folder, in the asciicast v2 format. Not thread-safe.
#pragma once

#include <string>
#include <vector>

#include "qa/process.h"
#include "qa/timeline.h"

namespace qa {

class Asciicast {
 public:
  Asciicast(Timeline& timeline, std::string file, TerminalSize size, Clock::time_point start);

  // `text` ends with a whole character.
  void output(std::string text);
  void resize(TerminalSize size);
  // Stores what is being held back.
  void flush();

 private:
  struct Frame {
    Clock::time_point at;
    std::string code;
    std::string data;
  };
  void store(const Frame& frame);

  Timeline& timeline_;
  const std::string file_;
  const Clock::time_point start_;
  // A secret can run on from one piece of output into the next, so these wait for a safe place.
  std::vector<Frame> held_;
  std::string held_text_;
  std::size_t stored_bytes_ = 0;
};

}  // namespace qa
