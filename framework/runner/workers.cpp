#include "runner/workers.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <list>

#include <fmt/core.h>

#include "base/files.h"
#include "process/pidfd.h"

namespace qa {
namespace {

struct Worker {
  std::size_t job = 0;
  Clock::time_point deadline;
  Descriptor text;
  pid_t pid = 0;
  Descriptor pidfd;
};

// No exception may unwind into the copy of the caller's frames.
[[noreturn]] void Work(const Job& job, int text, pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const bool done = getppid() == parent && WriteAll(text, job.work());
  std::fflush(nullptr);
  _exit(done ? 0 : 1);
}

Worker StartWorker(const Job& job, std::size_t number, const InterruptSignals* interrupts) {
  Worker worker{number, Clock::now() + job.limit, Descriptor(memfd_create("text", MFD_CLOEXEC))};
  const pid_t parent = getpid();
  std::fflush(nullptr);
  worker.pid = worker.text ? fork() : -1;
  if (worker.pid < 0) ThrowErrno("cannot start a worker");
  if (worker.pid == 0) {
    if (interrupts != nullptr) interrupts->restore_signal_mask();
    Work(job, worker.text.get(), parent);
  }
  worker.pidfd = OpenPidfd(worker.pid);
  return worker;
}

void KillAndReap(const Worker& worker) {
  SignalPidfd(worker.pidfd, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(worker.pid, nullptr, 0));
}

void AwaitAnyWorker(const std::list<Worker>& workers, const InterruptSignals* interrupts) {
  std::vector<pollfd> ends;
  ends.reserve(workers.size() + 1);
  if (interrupts != nullptr) ends.push_back({interrupts->get_descriptor(), POLLIN});
  for (const Worker& worker : workers) ends.push_back({worker.pidfd.get(), POLLIN});
  const Clock::time_point first =
      std::ranges::min_element(workers, {}, &Worker::deadline)->deadline;
  const Duration left = std::clamp<Duration>(std::chrono::ceil<Duration>(first - Clock::now()), {},
                                             std::chrono::hours(1));
  poll(ends.data(), ends.size(), static_cast<int>(left.count()));
}

}  // namespace

void RunJobs(const std::vector<Job>& jobs, int at_once,
             const std::function<void(std::size_t, const std::string&)>& on_done,
             const InterruptSignals* interrupts) {
  std::list<Worker> workers;
  for (std::size_t next = 0; next < jobs.size() || !workers.empty();) {
    for (; next < jobs.size() && std::ssize(workers) < at_once; ++next)
      workers.push_back(StartWorker(jobs[next], next, interrupts));
    AwaitAnyWorker(workers, interrupts);
    if (interrupts != nullptr && interrupts->was_received()) {
      std::ranges::for_each(workers, KillAndReap);
      return;
    }
    workers.remove_if([&](const Worker& worker) {
      if (!IsReadable(worker.pidfd.get()) && Clock::now() < worker.deadline) return false;
      KillAndReap(worker);
      on_done(worker.job, ReadFile(fmt::format("/proc/self/fd/{}", worker.text.get())));
      return true;
    });
  }
}

}  // namespace qa
