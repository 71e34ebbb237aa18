#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "process/channel.h"

namespace qa::keeper {

enum class PathAccess {
  kNone,
  kAncestor,  // A directory that only leads to an allowed path.
  kMasked,    // A hidden path itself, which appears to be empty.
  kReadOnly,
  kDevice,  // It can be opened for writing, and not otherwise modified.
  kShared,  // A directory such as /tmp, in which the sandbox has only the entries that it creates.
  kReadWrite,
};

// Paths are absolute and have no symbolic link in them.
using PathMap = std::map<std::string, PathAccess, std::less<>>;

// Empty for "/" and its entries.
std::string_view GetParentPath(std::string_view path);
// The entry for `path` or else for its deepest ancestor, or end().
template <typename Map>
auto FindDeepestEntry(const Map& paths, std::string_view path) {
  for (; !path.empty(); path = GetParentPath(path)) {
    if (const auto entry = paths.find(path); entry != paths.end()) return entry;
  }
  return paths.end();
}

// A Landlock rule. It holds for an inode, and not for a file that replaces that one.
struct Grant {
  PathAccess access = PathAccess::kNone;
  ino_t inode = 0;

  bool operator==(const Grant&) const = default;
};
using Grants = std::map<std::string, Grant, std::less<>>;

bool IsGranted(const std::string& path, const Grants& grants);

// The allow-list of files under the tier landlock. The deepest rule above a path decides.
class PathRules {
 public:
  // Allows the devices, /proc, the shared directories and `sandbox`, which is empty for a probe.
  explicit PathRules(std::string sandbox);

  // Applies a "view" request of channel.h.
  void apply(const KeeperMessage& request);
  void set(const std::string& path, PathAccess access);
  void erase(const std::string& path) { rules_.erase(path); }

  PathAccess get_access(std::string_view path) const;
  // Whether a rule allows `path` by its own name, and not through a directory.
  bool allows_by_name(std::string_view path) const;
  // The entry of a shared directory that is or contains `path`. Empty if another rule decides.
  std::string get_shared_entry(std::string_view path) const;

  // The directory trees and files for a Landlock ruleset. Landlock cannot exclude a path from a
  // tree, so a directory above a hidden path is kAncestor, and its other entries are listed.
  Grants list_grants() const;

 private:
  void add_ancestors(std::string_view path);
  void add_read_only_grants(const std::string& path, PathMap& grants) const;

  const std::string sandbox_;
  PathMap rules_;
  std::set<std::string, std::less<>> ancestors_ = {"/"};
};

}  // namespace qa::keeper
