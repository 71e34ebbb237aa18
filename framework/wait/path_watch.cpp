#include "wait/path_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace qa {

namespace fs = std::filesystem;

namespace {

// Closing an inotify descriptor that had watches can block for 15 ms, so each is used again.
thread_local std::vector<Descriptor> spare_descriptors;

}  // namespace

PathWatch::PathWatch(std::vector<fs::path> paths) : paths_(std::move(paths)) {
  if (paths_.empty()) return;
  if (spare_descriptors.empty())
    spare_descriptors.emplace_back(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  inotify_ = std::move(spare_descriptors.back());
  spare_descriptors.pop_back();
  if (!inotify_) ThrowErrno("cannot watch files (see fs.inotify.max_user_instances)");
}

PathWatch::~PathWatch() {
  for (const int watch : watches_) inotify_rm_watch(inotify_.get(), watch);
  if (inotify_) spare_descriptors.push_back(std::move(inotify_));
}

void PathWatch::rearm() {
  if (!inotify_) return;
  std::array<char, 16384> events{};
  while (read(inotify_.get(), events.data(), events.size()) > 0) {
  }
  for (const fs::path& path : paths_) {
    watch_towards(fs::absolute(path));
    watch_below(path);
  }
}

// Watches the nearest folder above `path` that exists, then any that appeared meanwhile.
void PathWatch::watch_towards(const fs::path& path) {
  const fs::path parent = path.parent_path();
  if (parent == path || watch(parent)) return;
  watch_towards(parent);
  watch(parent);
}

void PathWatch::watch_below(const fs::path& folder) {
  if (!watch(folder)) return;
  std::error_code vanished;
  for (fs::directory_iterator entry(folder, vanished), end; entry != end;
       entry.increment(vanished)) {
    if (fs::is_directory(entry->symlink_status(vanished))) watch_below(entry->path());
  }
}

bool PathWatch::watch(const fs::path& folder) {
  constexpr unsigned kChanges =
      IN_CREATE | IN_MODIFY | IN_ATTRIB | IN_MOVE | IN_DELETE | IN_DELETE_SELF | IN_MOVE_SELF;
  const int number = inotify_add_watch(inotify_.get(), folder.c_str(), kChanges | IN_ONLYDIR);
  if (number >= 0) {
    watches_.insert(number);
    return true;
  }
  if (errno == ENOSPC) ThrowErrno("cannot watch files (see fs.inotify.max_user_watches)");
  return false;
}

}  // namespace qa
