#pragma once

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace qa {

// By name alone. A folder counts as within itself.
inline bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// What exists and matches a shell pattern.
inline std::vector<std::filesystem::path> Glob(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::filesystem::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// Empty if `folder` cannot be listed.
inline std::vector<std::filesystem::directory_entry> Entries(const std::filesystem::path& folder) {
  std::vector<std::filesystem::directory_entry> entries;
  std::error_code ignored;
  for (std::filesystem::directory_iterator next(folder, ignored), end; next != end;
       next.increment(ignored)) {
    entries.push_back(*next);
  }
  return entries;
}

}  // namespace qa
