#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "process/streams.h"
#include "qa/process.h"

namespace qa {

// A process of the sandbox that can be signalled. Signals go on the timeline.
struct ProcessHandle {
  std::string name;
  int pid = 0;
  Descriptor pidfd;

  bool ended() const;
  void send(int number, Timeline& timeline) const;
  // Sends, and waits for SIGSTOP or SIGKILL to take effect.
  void signal(int number, Waiter& waiter) const;
};

// TERM to all, one grace, then KILL. Never throws Halt.
void StopAll(const std::vector<const ProcessHandle*>& processes, Waiter& waiter);

struct Process::State {
  ProcessHandle handle;
  Waiter& waiter;
  Streams streams;
  bool heeded = false;
};

}  // namespace qa
