// Runs a tool as the caller would: with the caller's environment, and outside any sandbox.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace qa::caller {

struct Captured {
  bool succeeded = false;
  std::string out;
  std::string err;  // Without its last line break.
};

// Throws HarnessError if the program cannot be started, or outlasts `limit`, before scaling.
Captured Capture(const std::vector<std::string>& arguments,
                 std::chrono::milliseconds limit = std::chrono::minutes(2));

// `git -C repository arguments...`, also when called from a hook of another repository.
Captured Git(const std::string& repository, const std::vector<std::string>& arguments);
// The full id of a commit. Throws InputError if the repository or the revision does not exist.
std::string CommitOf(const std::string& repository, const std::string& revision);

// The parts of `text` that each end in a NUL byte.
std::vector<std::string> NulTerminated(const std::string& text);

}  // namespace qa::caller
