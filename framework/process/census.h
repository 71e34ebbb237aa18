// The descendants of a keeper, read from /proc. It adopts every orphan, so those are all the
// processes of its sandbox.
#pragma once

#include <optional>
#include <vector>

#include "qa/process.h"

namespace qa {

// Sorted by pid.
std::vector<ProcessInfo> TakeCensus(int keeper);
// A zombie whose other threads still run is alive.
bool IsAlive(const ProcessInfo& process);
// Whether every thread has stopped or ended.
bool IsStopped(int pid);

}  // namespace qa
