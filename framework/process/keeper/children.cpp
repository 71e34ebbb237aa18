#include "process/keeper/children.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <tuple>

#include "process/pidfd.h"

namespace qa::keeper {
namespace {

bool IsChild(int pid) {
  siginfo_t ignored{};
  return waitid(P_PID, pid, &ignored, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

void SignalChildren(int number) {
  // Having forked, the keeper is pid 1 only in its own namespace, where this reaches nothing else.
  if (getpid() == 1) {
    kill(-1, number);
    return;
  }
  // An unreaped child keeps its pid and its group's from being reused. No group reaches outside the
  // sandbox, since each command starts a session, and no fork escapes a signal to a group.
  for (const int pid : ListPids()) {
    if (!IsChild(pid)) continue;
    kill(pid, number);
    if (const int group = getpgid(pid); group > 1 && group != getpgrp()) kill(-group, number);
  }
}

// Signals do not queue, and a scan can miss a process that has just forked, so look again soon.
void AwaitAnExit() {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  const timespec soon{.tv_nsec = 10'000'000};
  sigtimedwait(&child, nullptr, &soon);
}

}  // namespace

void Children::report_exit(int pid, Descriptor pipe) { exit_pipes_[pid] = std::move(pipe); }

bool Children::reap() {
  int status = 0;
  int pid = 0;
  while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
    if (const auto pipe = exit_pipes_.extract(pid)) {
      std::ignore = write(pipe.mapped().get(), &status, sizeof status);
    }
  }
  return pid == 0;
}

void Children::freeze() { SignalChildren(SIGSTOP); }

void Children::kill_all() {
  while (reap()) {
    SignalChildren(SIGKILL);
    AwaitAnExit();
  }
}

}  // namespace qa::keeper
