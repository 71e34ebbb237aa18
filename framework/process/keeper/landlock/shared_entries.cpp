#include "process/keeper/landlock/shared_entries.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdio>
#include <functional>

#include "process/keeper/landlock/path_rules.h"
#include "sandbox/root.h"

namespace qa::keeper {
namespace {

// Each lock takes a descriptor. A program that creates more entries gives them random names.
constexpr std::size_t kMaxLockCount = 256;

// From the decision on a system call to its execution.
constexpr std::time_t kMaxCreationDelaySeconds = 2;

// 0 if `path` is missing or younger: the call failed or its file was removed, and another program
// then took the name.
mode_t GetModeIfCreatedAt(const std::string& path, std::time_t time) {
  struct statx status {};
  statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status);
  return status.stx_btime.tv_sec <= time + kMaxCreationDelaySeconds ? status.stx_mode : 0;
}

// A lock is a listening abstract socket, which leaves no file. Its connections end when it closes.
Descriptor OpenLockSocket(decltype(&connect) operation, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  ("qa-lanes/path:" + std::to_string(std::hash<std::string>()(path)))
      .copy(address.sun_path + 1, sizeof address.sun_path - 1);
  Descriptor lock(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (operation(lock.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return {};
  return lock;
}

}  // namespace

Descriptor SharedEntries::FindOtherOwner(const std::string& path) {
  return OpenLockSocket(&connect, path);
}

bool SharedEntries::claim(const std::string& path) {
  Descriptor lock;
  if (locks_.size() < kMaxLockCount) {
    lock = OpenLockSocket(&bind, path);
    if (!lock || listen(lock.get(), SOMAXCONN) != 0) return false;
  }
  locks_.emplace(path, std::move(lock));
  return true;
}

void SharedEntries::release(const std::string& path) {
  locks_.erase(path);
  creations_.erase(path);
}

void SharedEntries::record_creation(const std::string& path, Extent extent) {
  if (FindDeepestEntry(locks_, path) == locks_.end()) return;
  Creation& creation = creations_[path];
  creation = {std::time(nullptr), std::max(extent, creation.extent)};
}

std::vector<std::string> SharedEntries::remove_all() {
  // Parents come first, since a program may have taken the permissions from a directory.
  for (auto entry = creations_.begin(); entry != creations_.end();) {
    const mode_t mode = GetModeIfCreatedAt(entry->first, entry->second.time);
    if (S_ISDIR(mode)) chmod(entry->first.c_str(), mode | S_IRWXU);
    entry = mode == 0 ? creations_.erase(entry) : std::next(entry);
  }
  std::vector<std::string> removed;
  while (!creations_.empty()) {
    const auto last = creations_.extract(std::prev(creations_.end()));
    const std::string& path = last.key();
    if (last.mapped().extent == Extent::kTree) {
      RemoveTree(AT_FDCWD, path.c_str());
    } else if (std::remove(path.c_str()) != 0) {
      continue;
    }
    if (contains(path)) removed.push_back(path);
  }
  locks_.clear();
  return removed;
}

}  // namespace qa::keeper
