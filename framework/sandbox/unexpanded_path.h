// Finds shell syntax in a path that no shell expands. No file has such a name, so a check that it
// does not exist would always pass.
#pragma once

#include <glob.h>

#include <filesystem>
#include <string>

#include "base/pattern.h"
#include "qa/errors.h"
#include "qa/mock/json.h"

namespace qa {

// Throws InputError if `path` starts at "~" or at a variable.
inline void RejectUnexpandedPrefix(const std::string& path) {
  static const Pattern kPrefix(
      R"(^(?:~[\w.-]*/|~$|\$(?:[A-Z_][A-Z\d_]*|home|project|here)(?:/|$)|\$[{(]|%[A-Z_]+%))");
  if (path.find_first_of("~$%") != 0 || !kPrefix.find(path)) return;
  throw InputError("the path " + Dump(path) +
                   " is taken literally, since no shell expands it. Start it with ${home} or "
                   "${project} in YAML, or with sandbox().home() in C++");
}

// For a `path` that does not exist. Throws InputError if it has that prefix, a variable or a
// wildcard. Brackets and braces are common in real names, such as app/[id]/page.tsx, so they count
// only if they match a file, starting at `base_directory`.
inline void RejectUnexpandedPath(const std::string& path,
                                 const std::filesystem::path& base_directory = {}) {
  static const Pattern kExpansion(R"([*?]|\$(?:[A-Z_][A-Z\d_]*\b|[{(]))");
  RejectUnexpandedPrefix(path);
  if (path.find_first_of("*?$[{") == std::string::npos) return;
  bool is_pattern = kExpansion.find(path).has_value();
  if (!is_pattern && !base_directory.empty()) {
    glob_t matches{};
    is_pattern = glob((base_directory / path).c_str(), GLOB_BRACE, nullptr, &matches) == 0;
    globfree(&matches);
  }
  if (!is_pattern) return;
  throw InputError("the path " + Dump(path) +
                   " is taken literally, since no shell expands its wildcard or variable. Name "
                   "each file, or check the result of a shell step that lists them");
}

}  // namespace qa
