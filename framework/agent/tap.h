// Lets the agent start a program itself, and has that program's streams pass through this process.
#pragma once

#include "agent/program.h"
#include "qa/agent.h"
#include "wire/background.h"

namespace qa {

// One start of the program. Each stream is a pair of descriptors, between which bytes are carried.
struct TappedLaunch {
  struct Stream {
    Descriptor from;
    Descriptor to;
  };

  int pid = 0;
  Descriptor pidfd;
  Stream in;
  Stream out;
  Stream err;
  // What qa-tap says: why the program cannot be run, or with TapStays::kAsParent how it ended.
  Descriptor reports;
};

enum class TapStays { kNo, kAsParent };
using OnLaunch = std::function<void(const std::shared_ptr<TappedLaunch>&)>;

// Returns the command for the agent's settings. Each launch gets a thread of `background`.
std::vector<std::string> OpenTap(const Agent& agent, const UsersProgram& program, TapStays stays,
                                 Background& background, OnLaunch on_launch);

}  // namespace qa
