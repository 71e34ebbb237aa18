#pragma once

#include <string>

#include "base/files.h"
#include "qa/wait.h"

namespace qa {

// A machine-wide lock on a resource such as "port:8080", held until destruction or death.
//
// The lock is a name in the kernel's abstract socket namespace. Unlike a lock file it has no owner
// to keep other users out, nothing to leave behind, and a descriptor that tells of its release.
class Lease {
 public:
  // Waits for as long as the scenario's budget lasts, then throws Halt.
  Lease(const std::string& resource, Waiter& waiter);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

 private:
  std::string resource_;
  Timeline& timeline_;
  Descriptor lock_;
};

}  // namespace qa
