#pragma once

#include <filesystem>

#include "base/files.h"

namespace qa {

// A sandbox's folder. A shared flock on the folder says that its run lives, and a file
// in it that the user wants it kept. Making one removes the roots beside it that this user
// created under their present name, and that have neither.
class SandboxRoot {
 public:
  SandboxRoot(const std::filesystem::path& folder, bool keep);
  SandboxRoot(const SandboxRoot&) = delete;
  SandboxRoot& operator=(const SandboxRoot&) = delete;
  ~SandboxRoot();

  const std::filesystem::path& path() const { return path_; }
  bool kept() const { return kept_; }

 private:
  const bool kept_;
  std::filesystem::path path_;
  Descriptor lock_;
};

// Removes the entry `name` of the directory `parent`, with all below it. Unlike remove_all(), this
// gets into directories without permissions, and below PATH_MAX.
void RemoveTree(int parent, const char* name);

// Removes the root at `path`, which is open as `root`, unless it is to be kept.
void RemoveAbandonedRoot(const Descriptor& root, const std::filesystem::path& path);

}  // namespace qa
