// A system call that seccomp has suspended, and the supervisor's response to it.
#pragma once

#include <linux/seccomp.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/files.h"

namespace qa::keeper {

struct Response {
  enum class Action { kContinue, kReturn, kReturnDescriptor, kRetry };

  // The kernel executes the call, subject to Landlock.
  static Response Continue() { return {Action::kContinue}; }
  // The call is not executed. It fails with `error`, or returns 0 if that is 0.
  static Response Return(int error) { return {Action::kReturn, error}; }
  // The call returns a copy of `descriptor`, or fails with errno if that is empty.
  static Response ReturnDescriptor(Descriptor descriptor, bool close_on_exec);
  // The call stays suspended until `descriptor` is readable, and is then evaluated again.
  static Response RetryAfter(Descriptor descriptor) {
    return {Action::kRetry, 0, std::move(descriptor)};
  }

  Action action = Action::kContinue;
  int error = 0;
  Descriptor descriptor;
  bool close_on_exec = false;
};

// Thrown if an argument cannot be read or resolved. The call then fails with `error`.
struct SyscallError {
  int error = 0;
};

enum class Symlink { kFollow, kNoFollow };

class Syscall {
 public:
  explicit Syscall(const seccomp_notif& notification) : notification_(notification) {}

  int number() const { return notification_.data.nr; }
  int thread() const { return static_cast<int>(notification_.pid); }
  std::uint64_t argument(int index) const { return notification_.data.args[index]; }
  int int_argument(int index) const { return static_cast<int>(argument(index)); }

  void read_memory(std::uint64_t address, void* buffer, std::size_t size) const;
  // The path in /proc of the caller's `descriptor`, which may be AT_FDCWD.
  std::string get_descriptor_link(int descriptor) const;

  // These return an absolute path with no symbolic link in it, as the calling thread would resolve
  // it. It need not exist. It is empty for a pipe, a socket or a deleted file.
  std::string resolve(int directory, const std::string& path, Symlink last_component) const;
  // The path is the argument at `index`, relative to the working directory.
  std::string resolve_path(int index, Symlink last_component) const;
  // The arguments at `index` and after it are a directory descriptor and a path.
  std::string resolve_path_at(int index, Symlink last_component) const;

  // The last string of the null-terminated array that is the argument at `index`, as in argv.
  std::string read_last_string(int index) const;

 private:
  std::string read_string(std::uint64_t address) const;

  seccomp_notif notification_;
};

// Copies memory of another process. Returns the byte count, or -1 with errno set.
long ReadProcessMemory(int pid, std::uint64_t address, void* buffer, std::size_t size);

// Empty if `path` is not a symbolic link.
std::string ReadLink(const std::string& path);

// Completes the call `id`. Does nothing if the calling thread has been killed.
void SendResponse(int listener, std::uint64_t id, const Response& response);

}  // namespace qa::keeper
