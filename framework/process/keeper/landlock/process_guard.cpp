#include "process/keeper/landlock/process_guard.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "process/pidfd.h"
#include "process/process_stat.h"

namespace qa::keeper {

bool IsSandboxProcess(int pid) { return DescendsFrom(pid, getpid()); }

Response CheckTargetProcess(const Syscall& call, int index) {
  const int pid = call.int_argument(index);
  const bool is_allowed = pid <= 0 || pid == call.thread() || IsSandboxProcess(pid);
  return is_allowed ? Response::Continue() : Response::Return(ESRCH);
}

Response CheckTargetProcessOrGroup(const Syscall& call, int index) {
  if (call.int_argument(index) >= 0) return CheckTargetProcess(call, index);
  // Each command starts a session, so a group lies wholly inside or wholly outside the sandbox.
  const auto is_member = [&](int pid) {
    return -getpgid(pid) == call.int_argument(index) && IsSandboxProcess(pid);
  };
  return std::ranges::any_of(ListPids(), is_member) ? Response::Continue()
                                                    : Response::Return(ESRCH);
}

Response CheckKill(const Syscall& call) {
  // As under the tier namespaces, the keeper exists and ignores the signal.
  if (call.int_argument(0) == getpid()) return Response::Return(0);
  if (call.int_argument(0) != -1) return CheckTargetProcessOrGroup(call, 0);
  const auto is_caller = [&](int pid) {
    const std::string task =
        "/proc/" + std::to_string(pid) + "/task/" + std::to_string(call.thread());
    return access(task.c_str(), F_OK) == 0;
  };
  int error = ESRCH;
  for (const int pid : ListPids()) {
    if (IsSandboxProcess(pid) && !is_caller(pid) && kill(pid, call.int_argument(1)) == 0) error = 0;
  }
  return Response::Return(error);
}

}  // namespace qa::keeper
