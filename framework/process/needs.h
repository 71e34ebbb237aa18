#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "process/view.h"

namespace qa {

// Works out what else a program or plugin needs of the host, and shows that. It never guesses a
// folder that holds unrelated things, such as a home. Paths are absolute.
class Needs {
 public:
  explicit Needs(View& view);

  // The PATH on which bare names and interpreters are found from now on. Shows its folders.
  void search(const std::string& folders);
  // A program, script or plugin, which may be a folder or a bare name, with its package, its
  // interpreter and the programs that it wraps. Any other file is shown alone.
  void add(const std::filesystem::path& program);
  // A path that merely occurs in a script, an argument or a setting. It counts only if it is code.
  void add_if_code(const std::filesystem::path& path);
  // A folder, and for a bin/ what belongs to it.
  void add_folder(const std::filesystem::path& folder);

 private:
  bool is_too_wide(const std::filesystem::path& folder) const;
  void add_package(const std::filesystem::path& folder);
  void add_modules(const std::filesystem::path& folder);
  void add_script(const std::filesystem::path& script, const std::string& text);

  View& view_;
  std::vector<std::filesystem::path> homes_;
  std::string search_path_;
  std::set<std::filesystem::path> added_;
};

}  // namespace qa
