// Turns a candidate's source into a tarball, and that into an installed tree, with npm in a
// sandbox.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "release/npm_sandbox.h"

namespace qa {

struct Source {
  std::string kind;      // npm, tarball, commit, git or folder.
  std::string place;     // A registry spec, a URL or an absolute path.
  std::string revision;  // For commit and git.
};

// Throws InputError. `locate` makes a path absolute.
Source ParseSource(const std::string& text,
                   const std::function<std::filesystem::path(const std::string&)>& locate);

// Leaves node_modules in `destination`, and returns {"package", "version", "sha256", "files"}.
// Throws Obstructed.
Json PackAndInstall(const NpmSite& site, const Source& source,
                    const std::filesystem::path& destination);

// The published versions of a package that are in the range. Throws Obstructed.
std::vector<std::string> PublishedVersions(const NpmSite& site, const std::string& package,
                                           const std::string& range);

}  // namespace qa
