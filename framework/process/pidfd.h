// Processes by descriptor: unlike a pid, a pidfd never comes to mean another process.
#pragma once

#include <chrono>
#include <vector>

#include "base/files.h"

namespace qa {

// Empty if there is no such process.
Descriptor OpenPidfd(int pid);
// Does nothing if the process has ended. Throws HarnessError if the signal is refused.
void SignalPidfd(const Descriptor& pidfd, int number);
// A pidfd is readable once its process has ended.
bool IsReadable(int descriptor, std::chrono::milliseconds within = {});
// The pids that the /proc folder lists, the highest first.
std::vector<int> ListPids();

}  // namespace qa
