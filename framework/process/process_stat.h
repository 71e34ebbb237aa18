// What /proc/PID/stat says of a process or thread.
#pragma once

#include <optional>
#include <string>

namespace qa {

struct ProcessStat {
  char state = '?';
  int parent = 0;
};

std::string GetProcDirectory(int pid);
// Empty if the process or thread is gone. Quick, since it runs for each process of the machine.
std::optional<ProcessStat> ReadStat(const std::string& proc_directory);
bool DescendsFrom(int pid, int ancestor);

}  // namespace qa
