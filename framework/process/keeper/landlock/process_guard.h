// Keeps the processes of a sandbox from acting on any other process.
#pragma once

#include "process/keeper/landlock/syscall.h"

namespace qa::keeper {

// Whether the process or thread `pid` descends from the keeper.
bool IsSandboxProcess(int pid);

// For a call whose argument at `index` is a pid or a thread id, or 0 for the caller.
Response CheckTargetProcess(const Syscall& call, int index);
// For kill(), whose target may also be a process group or all processes.
Response CheckKill(const Syscall& call);
// For a call whose argument at `index` is a pid, or a negated process group id.
Response CheckTargetProcessOrGroup(const Syscall& call, int index);

}  // namespace qa::keeper
