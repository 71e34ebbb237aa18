#include "process/capture.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include <fmt/core.h>

#include "base/files.h"
#include "process/pidfd.h"
#include "qa/wait.h"

namespace qa::caller {
namespace {

// Unlike a pipe, this never fills up, and an orphan that holds it delays nothing.
class Sink {
 public:
  Sink() {
    if (!file_) ThrowErrno("cannot create a file for a tool's output");
  }
  int get() const { return file_.get(); }
  std::string content() const { return ReadFile(fmt::format("/proc/self/fd/{}", get())); }

 private:
  Descriptor file_{memfd_create("output", MFD_CLOEXEC)};
};

pid_t Start(std::vector<std::string> arguments, const Sink& out, const Sink& err) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](auto& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) ThrowErrno("cannot run " + arguments.front());
  return pid;
}

}  // namespace

Captured Capture(const std::vector<std::string>& arguments, Duration limit) {
  const Duration patience = Scaled(limit);
  const Sink out;
  const Sink err;
  const pid_t pid = Start(arguments, out, err);
  const bool ended = IsReadable(OpenPidfd(pid).get(), patience);
  if (!ended) kill(pid, SIGKILL);
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  if (!ended) {
    throw HarnessError(
        fmt::format("{} did not end within {} ms", Dump(arguments), patience.count()));
  }
  Captured captured{status == 0, out.content(), err.content()};
  captured.err.erase(captured.err.find_last_not_of('\n') + 1);
  return captured;
}

Captured Git(const std::string& repository, const std::vector<std::string>& arguments) {
  std::vector<std::string> line = {"env",           "-u",  "GIT_DIR", "-u",
                                   "GIT_WORK_TREE", "git", "-C",      repository};
  line.insert(line.end(), arguments.begin(), arguments.end());
  return Capture(line);
}

std::string CommitOf(const std::string& repository, const std::string& revision) {
  const Captured id = Git(
      repository, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (id.succeeded) return id.out.substr(0, id.out.find('\n'));
  throw InputError(fmt::format(
      "{}: cannot find the revision {}: {}", repository, Dump(revision),
      id.err.empty() ? "there is no such commit; a shallow clone may need a fetch" : id.err));
}

std::vector<std::string> NulTerminated(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, '\0');) parts.push_back(part);
  return parts;
}

}  // namespace qa::caller
