// Which system calls the supervisor decides, and which guard decides each.
#pragma once

#include <cstdint>
#include <span>

#include "process/keeper/landlock/file_guard.h"
#include "process/keeper/landlock/network_guard.h"

namespace qa::keeper {

// The sandbox's guards, and what is particular to the calling process.
struct GuardContext {
  FileGuard& files;
  NetworkGuard& network;
  Limitations& limitations;
  const Grants& grants;  // What the caller's Landlock ruleset allows.
  bool has_host_network = false;
};

// A test on one argument, which the kernel evaluates so that other calls are not suspended.
struct ArgumentCondition {
  enum class Kind { kAlways, kEquals, kHasAnyBit, kIsNotNull };

  Kind kind = Kind::kAlways;
  int index = 0;
  std::uint32_t value = 0;
};

struct SupervisedSyscall {
  int number = 0;
  // If it is null, the kernel refuses the call with ENOSYS.
  Response (*evaluate)(const GuardContext&, const Syscall&) = nullptr;
  ArgumentCondition condition;
};

// Each number occurs once.
std::span<const SupervisedSyscall> GetSupervisedSyscalls();

}  // namespace qa::keeper
