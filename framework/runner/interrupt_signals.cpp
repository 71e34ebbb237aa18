#include "runner/interrupt_signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include "process/pidfd.h"

namespace qa {

InterruptSignals::InterruptSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  signal_descriptor_ = Descriptor(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!signal_descriptor_) ThrowErrno("cannot create a signalfd");
  sigprocmask(SIG_BLOCK, &signals, &original_mask_);
}

InterruptSignals::~InterruptSignals() {
  for (signalfd_siginfo pending{}; read(get_descriptor(), &pending, sizeof pending) > 0;) {
  }
  restore_signal_mask();
}

bool InterruptSignals::was_received() const { return IsReadable(get_descriptor()); }

void InterruptSignals::restore_signal_mask() const {
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

}  // namespace qa
