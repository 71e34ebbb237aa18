#include "ui/job.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "evidence/result.h"
#include "process/pidfd.h"
#include "wait/remote.h"

namespace qa::ui {
namespace {

namespace fs = std::filesystem;

constexpr Duration kTimeToStop = std::chrono::seconds(15);

fs::path FreeAttemptFolder(const fs::path& parent, int& number) {
  const auto folder = [&] { return parent / fmt::format("attempt-{}", number); };
  while (fs::exists(folder())) ++number;
  return folder();
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// In a session of its own, so that Ctrl-C reaches only us, and the scenario can end in order.
int Launch(std::vector<std::string> command, std::map<std::string, std::string> variables,
           int output) {
  for (const std::string& name : VariableNames()) variables.emplace(name, Variable(name));
  std::vector<std::string> assignments;
  assignments.reserve(variables.size());
  for (const auto& [name, value] : variables)
    assignments.push_back(fmt::format("{}={}", name, value));
  const std::vector<char*> arguments = Pointers(command);
  const std::vector<char*> environment = Pointers(assignments);
  const std::string failure = "cannot run " + command.front();
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) ThrowErrno(failure);
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setsid();
  dup2(nothing.get(), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (getppid() == parent) execve(arguments.front(), arguments.data(), environment.data());
  std::ignore = WriteAll(STDERR_FILENO, failure);
  _exit(1);
}

}  // namespace

Job::Job(Launchable scenario, const Run& run, std::map<std::string, std::string> variables,
         bool stepping)
    : scenario_(std::move(scenario)),
      run_id_(run.id),
      folder_(FreeAttemptFolder(run.folder / FolderName(scenario_.name()), attempt_)),
      watch_({folder_}),
      output_(memfd_create("output", MFD_CLOEXEC)) {
  const fs::path fifo = folder_.parent_path() / kOrdersFifo;
  fs::create_directories(fifo.parent_path());
  fs::remove(fifo);
  mkfifo(fifo.c_str(), 0600);
  // Also for reading, so that orders wait in it until the scenario opens it.
  orders_ = Descriptor(open(fifo.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!orders_) ThrowErrno("cannot create " + fifo.string());
  order({{"hold", stepping}});
  variables.insert(
      {{"QA_RUN_ID", run.id}, {"QA_EVIDENCE_DIR", run.folder}, {kCacheVariable, run.cache}});
  watch_.rearm();
  pid_ = Launch(scenario_.command, std::move(variables), output_.get());
  process_ = OpenPidfd(pid_);
}

Job::~Job() {
  if (pid_ != 0) reap();
}

void Job::reap() {
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  pid_ = 0;
  unlink((folder_.parent_path() / kOrdersFifo).c_str());
}

void Job::order(const Json& order) {
  if (!WriteAll(orders_.get(), Dump(order) + "\n"))
    throw InputError("the scenario is not taking orders from the page");
}

void Job::stop() {
  const bool again = stopping();
  kill_at_ = Clock::now() + (again ? Duration(0) : Scaled(kTimeToStop));
  // If it cannot be told, it is killed in time.
  std::ignore = WriteAll(orders_.get(), "{\"stop\": true}\n");
}

bool Job::advance() {
  watch_.rearm();
  if (!IsReadable(process_.get()) && !(kill_at_ && Clock::now() >= *kill_at_)) return false;
  reap();
  if (fs::exists(folder_ / "result.json")) return true;
  // A program that refuses its input says why, and leaves no record.
  const std::string said = mock::Redactor().text(
      std::string(Trimmed(ReadFile(fmt::format("/proc/self/fd/{}", output_.get())))));
  fs::create_directories(folder_);
  WriteResult({.name = scenario_.name(),
               .lane = scenario_.lane,
               .reason = "its program ended before the scenario started: " + Excerpt(said, 4000),
               .obstacle = Obstacle::kNeverStarted,
               .run = run_id_,
               .attempt = attempt_,
               .started_at = UtcNow(),
               .target = {scenario_.target}},
              folder_);
  return true;
}

}  // namespace qa::ui
