#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "qa/process.h"

namespace qa {

// Our ends of a program's standard streams, and of the pipe on which the keeper reports its exit.
struct StreamEnds {
  Descriptor in;
  Descriptor out;
  Descriptor err;
  Descriptor status;
  bool terminal = false;
};

// Creates the pipes or the pty for `command`, and adds the four other ends to `theirs`.
StreamEnds OpenStreams(const Command& command, const std::string& terminal_device,
                       std::vector<Descriptor>& theirs);

void SetTerminalSize(const Descriptor& terminal, TerminalSize size);

}  // namespace qa
