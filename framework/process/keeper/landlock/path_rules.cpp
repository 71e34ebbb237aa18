#include "process/keeper/landlock/path_rules.h"

#include <sys/stat.h>

#include "base/paths.h"

namespace qa::keeper {

namespace {

ino_t GetInode(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

std::string_view GetParentPath(std::string_view path) { return path.substr(0, path.rfind('/')); }

bool IsGranted(const std::string& path, const Grants& grants) {
  const auto entry = FindDeepestEntry(grants, path);
  if (entry == grants.end()) return false;
  const auto& [granted_path, grant] = *entry;
  return (grant.access != PathAccess::kAncestor || granted_path == path) &&
         GetInode(granted_path) == grant.inode;
}

PathRules::PathRules(std::string sandbox) : sandbox_(std::move(sandbox)) {
  for (const char* device : {"full", "null", "ptmx", "random", "tty", "urandom", "zero"}) {
    set(std::string("/dev/") + device, PathAccess::kDevice);
  }
  // In a container /dev/ptmx is a link to this one.
  set("/dev/pts/ptmx", PathAccess::kDevice);
  set("/proc", PathAccess::kReadOnly);
  for (const char* directory : {"/tmp", "/dev/shm"}) {
    std::error_code missing;
    const std::string real = std::filesystem::canonical(directory, missing);
    if (!missing) set(real, PathAccess::kShared);
  }
  if (!sandbox_.empty()) set(sandbox_, PathAccess::kReadWrite);
}

void PathRules::apply(const KeeperMessage& request) {
  const auto set_all = [&](const char* field, PathAccess access) {
    for (const std::string& path : request.all(field)) {
      // The last request decides whether a path is hidden, but what is writable stays so.
      const PathAccess current = get_access(path);
      if (current == PathAccess::kReadWrite || current == PathAccess::kDevice ||
          current == PathAccess::kShared) {
        continue;
      }
      set(path, access);
    }
  };
  set_all("hide", PathAccess::kMasked);
  set_all("private", PathAccess::kShared);
  set_all("show", PathAccess::kReadOnly);
  for (const std::string& directory : request.all("folder")) add_ancestors(directory + "/");
  for (const std::string& link : request.all("link")) add_ancestors(link);
}

void PathRules::set(const std::string& path, PathAccess access) {
  rules_[path] = access;
  if (access != PathAccess::kMasked) add_ancestors(path);
}

void PathRules::add_ancestors(std::string_view path) {
  while (!(path = GetParentPath(path)).empty()) ancestors_.emplace(path);
}

PathAccess PathRules::get_access(std::string_view path) const {
  const auto rule = FindDeepestEntry(rules_, path);
  PathAccess access = rule == rules_.end() ? PathAccess::kNone : rule->second;
  const bool is_exact = rule != rules_.end() && rule->first.size() == path.size();
  if (access == PathAccess::kMasked) {
    const bool is_visible = is_exact && get_access(GetParentPath(path)) == PathAccess::kReadOnly;
    if (!is_visible) access = PathAccess::kNone;
  }
  if (access == PathAccess::kShared && !is_exact) access = PathAccess::kNone;
  return access == PathAccess::kNone && ancestors_.contains(path) ? PathAccess::kAncestor : access;
}

bool PathRules::allows_by_name(std::string_view path) const {
  const auto rule = rules_.find(path);
  return rule != rules_.end() && rule->second == PathAccess::kReadOnly;
}

std::string PathRules::get_shared_entry(std::string_view path) const {
  const auto rule = FindDeepestEntry(rules_, path);
  if (rule == rules_.end() || rule->second != PathAccess::kShared || rule->first == path) return "";
  return std::string(path.substr(0, path.find('/', rule->first.size() + 1)));
}

Grants PathRules::list_grants() const {
  // FileGuard restricts these two further, to the sandbox's own processes and terminals.
  PathMap grants = {{"/proc", PathAccess::kDevice}, {"/dev/pts", PathAccess::kDevice}};
  for (const auto& [path, access] : rules_) {
    if (access == PathAccess::kReadOnly) {
      add_read_only_grants(path, grants);
    } else if (access != PathAccess::kMasked) {
      // What the sandbox has created needs no grant of its own, and so no new ruleset.
      const auto outer = FindDeepestEntry(grants, path);
      const bool is_granted = outer != grants.end() &&
                              (outer->second == PathAccess::kShared || outer->first == "/dev/pts");
      if (!is_granted) grants[path] = access;
    }
  }
  Grants with_inodes;
  for (const auto& [path, access] : grants) with_inodes[path] = {access, GetInode(path)};
  return with_inodes;
}

void PathRules::add_read_only_grants(const std::string& path, PathMap& grants) const {
  const auto outer = FindDeepestEntry(grants, path);
  if (outer != grants.end() && outer->second != PathAccess::kAncestor) return;
  const std::string prefix = path + "/";
  bool contains_hidden_path = false;
  for (auto rule = rules_.lower_bound(prefix);
       rule != rules_.end() && rule->first.starts_with(prefix); ++rule) {
    contains_hidden_path |= rule->second == PathAccess::kMasked;
  }
  if (!grants.emplace(path, contains_hidden_path ? PathAccess::kAncestor : PathAccess::kReadOnly)
           .second ||
      !contains_hidden_path) {
    return;
  }
  for (const std::filesystem::directory_entry& entry : Entries(path)) {
    std::error_code removed;
    if (!entry.is_symlink(removed) && get_access(entry.path().native()) == PathAccess::kReadOnly) {
      add_read_only_grants(entry.path(), grants);
    }
  }
}

}  // namespace qa::keeper
