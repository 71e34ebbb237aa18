#include "process/pidfd.h"

#include <dirent.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

namespace qa {

Descriptor OpenPidfd(int pid) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
}

void SignalPidfd(const Descriptor& pidfd, int number) {
  if (syscall(SYS_pidfd_send_signal, pidfd.get(), number, nullptr, 0) != 0 && errno != ESRCH) {
    ThrowErrno("cannot send signal " + std::to_string(number));
  }
}

bool IsReadable(int descriptor, std::chrono::milliseconds within) {
  pollfd source{descriptor, POLLIN};
  return TEMP_FAILURE_RETRY(poll(&source, 1, static_cast<int>(within.count()))) > 0;
}

std::vector<int> ListPids() {
  DIR* folder = opendir("/proc");
  if (folder == nullptr) ThrowErrno("cannot list /proc");
  std::vector<int> pids;
  while (const dirent* entry = readdir(folder)) {
    if (const int pid = std::atoi(entry->d_name); pid > 0) pids.push_back(pid);
  }
  closedir(folder);
  return {pids.rbegin(), pids.rend()};
}

}  // namespace qa
