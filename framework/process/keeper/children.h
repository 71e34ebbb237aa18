#pragma once

#include <map>

#include "base/files.h"

namespace qa::keeper {

// The keeper's children, adopted ones included. It has none only when the sandbox has no process.
class Children {
 public:
  Children() = default;
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() { kill_all(); }

  // The child's wait status is written to `pipe` when it ends.
  void report_exit(int pid, Descriptor pipe);
  // Collects those that have ended. False if none is left.
  bool reap();
  // Stops them, so that not even one that forks and exits all the time escapes a census.
  static void freeze();
  // Returns once no process is left.
  void kill_all();

 private:
  std::map<int, Descriptor> exit_pipes_;
};

}  // namespace qa::keeper
