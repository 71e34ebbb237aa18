#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "base/files.h"

namespace qa {

// A descriptor that becomes readable when anything at or below one of the paths may have changed.
class PathWatch {
 public:
  explicit PathWatch(std::vector<std::filesystem::path> paths);
  PathWatch(const PathWatch&) = delete;
  PathWatch& operator=(const PathWatch&) = delete;
  ~PathWatch();

  // -1 if there are no paths.
  int descriptor() const { return inotify_.get(); }
  // Drops past events and watches folders that have appeared. Call it before looking at the paths.
  void rearm();

 private:
  void watch_towards(const std::filesystem::path& path);
  void watch_below(const std::filesystem::path& folder);
  bool watch(const std::filesystem::path& folder);

  std::vector<std::filesystem::path> paths_;
  Descriptor inotify_;
  std::set<int> watches_;
};

}  // namespace qa
