// Turns the signals that would end a run into an event, so that the run can write its report.
#pragma once

#include <csignal>

#include "base/files.h"

namespace qa {

// While it lives, SIGINT, SIGTERM, SIGHUP and SIGPIPE are blocked, unless the caller ignores them.
// The process must have one thread. The destructor discards the pending ones.
class InterruptSignals {
 public:
  // Throws HarnessError.
  InterruptSignals();
  InterruptSignals(const InterruptSignals&) = delete;
  InterruptSignals& operator=(const InterruptSignals&) = delete;
  ~InterruptSignals();

  // Readable from the first such signal on.
  int get_descriptor() const { return signal_descriptor_.get(); }
  bool was_received() const;
  // For a forked child, which must not inherit the blocked signals.
  void restore_signal_mask() const;

 private:
  sigset_t original_mask_{};
  Descriptor signal_descriptor_;
};

}  // namespace qa
