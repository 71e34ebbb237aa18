#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"

namespace qa::keeper {

// Folders outside the sandbox that an agent writes to, and that other runs and the user's own agent
// may be using at the same time.
class OutsidePaths {
 public:
  explicit OutsidePaths(std::filesystem::path root);

  // Watches these folders too, and notes what is in them before they are used.
  void add(std::vector<std::string> globs);

  // Removes the new entries that a link in the sandbox points to, and those of the same name with
  // an extension such as .lock. Returns their paths.
  std::vector<std::string> remove_linked_entries();
  // Removes the new directories that are empty, and returns their paths.
  std::vector<std::string> remove_empty_directories();

 private:
  std::vector<std::filesystem::path> new_entries(const std::vector<std::string>& globs) const;
  bool is_only_run();

  std::filesystem::path root_;
  std::vector<std::string> globs_;
  std::set<std::filesystem::path> before_;
  // Each live run holds a shared flock on them.
  std::map<std::filesystem::path, Descriptor> parents_;
};

}  // namespace qa::keeper
