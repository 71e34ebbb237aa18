#pragma once

#include <optional>
#include <string>
#include <vector>

#include "process/keeper/landlock/limitations.h"
#include "process/keeper/landlock/path_rules.h"
#include "process/keeper/landlock/shared_entries.h"
#include "process/keeper/landlock/syscall.h"

namespace qa::keeper {

// Decides the file operations that a fixed Landlock ruleset cannot: those on paths that were shown
// or hidden later, on shared directories, on /proc and terminals, and on a file's attributes. Its
// errors are those of the tier namespaces. Paths are as Syscall::resolve() returns them.
class FileGuard {
 public:
  FileGuard(const std::string& sandbox, Limitations& limitations);

  // Applies a "view" request of channel.h.
  void change_view(const KeeperMessage& request);
  // Does nothing unless `descriptor` is the slave of a pseudoterminal.
  void allow_terminal(int descriptor);
  Grants list_grants() const { return rules_.list_grants(); }
  std::vector<std::string> remove_shared_entries() { return shared_entries_.remove_all(); }

  // `grants` is what the caller's Landlock ruleset allows.
  Response check_open(const std::string& path, int flags, const Grants& grants);
  Response check_execute(const std::string& path, const Grants& grants);
  // `mode` is as for access().
  Response check_access(const std::string& path, int mode);
  Response check_create(const std::string& path);
  Response check_create_directory(const std::string& path);
  Response check_modify(const std::string& path);
  // `flags` is as for unlinkat().
  Response check_remove(const std::string& path, int flags);
  // `flags` is as for renameat2().
  Response check_rename(const std::string& source, const std::string& destination, unsigned flags);
  Response check_link(const std::string& source, const std::string& destination);
  // For the path of a Unix socket.
  Response check_connect(const std::string& path);

 private:
  PathAccess get_access(const std::string& path);
  PathAccess get_proc_access(const std::string& path) const;
  bool is_declared_shared(const std::string& path) const;
  // For a write to `path`, which is not writable. It may become so, if it is new in a shared
  // directory. Otherwise the response is an error or a retry.
  Response claim_or_refuse(const std::string& path, PathAccess access);
  Response allow_creation(const std::string& path);
  // Completes a removal that the supervisor made itself, and whose return value was `result`.
  Response release_shared_entry(const std::string& path, int result);
  Response refuse(const std::string& path, PathAccess access);
  Response open_terminal_master(const std::string& path, int flags);

  const std::string sandbox_;
  Limitations& limitations_;
  PathRules rules_;
  SharedEntries shared_entries_;
  std::vector<std::string> shared_globs_;  // The targets' outside_paths.
};

}  // namespace qa::keeper
