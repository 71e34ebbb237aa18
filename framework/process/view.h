#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "process/channel.h"
#include "sandbox/credential_scanner.h"

namespace qa {

// What may be absolute paths in a script or a message.
std::vector<std::filesystem::path> PathsIn(std::string_view text);
// With all links resolved. Empty if it does not exist.
std::filesystem::path RealPath(const std::filesystem::path& path);

// Which files of the host a sandbox sees unless its tier is Tier::kReaper. It keeps the account,
// and the keeper does the mounting. Paths are absolute, and one that does not exist is passed over.
class View {
 public:
  explicit View(std::filesystem::path sandbox);
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  // The programs, libraries and settings that any program takes for granted. Idempotent.
  void show_system();
  // Read-only, with the links that lead to it. A credential file in a directory stays hidden unless
  // it is shown by its own path, earlier or later.
  void show(const std::filesystem::path& path);
  void hide(const std::filesystem::path& path);
  // Makes the folder that holds the matches of `glob` empty and writable.
  void make_private(const std::filesystem::path& glob);
  // The "view" request for all that was changed since the last call. It has no field if nothing
  // was.
  KeeperMessage take_changes();
  // Those found since the last call, hidden or not.
  std::vector<CredentialFile> take_credential_files();
  // Real paths.
  const std::set<std::filesystem::path>& get_hidden_credential_files() const {
    return hidden_credential_files_;
  }

  // These take real paths.
  bool in_sandbox(const std::filesystem::path& real) const;
  bool in_system(const std::filesystem::path& real) const;
  // Whether it is a hidden or private folder itself, which cannot be shown.
  bool is_closed(const std::filesystem::path& real) const;
  bool shows(const std::filesystem::path& real) const;

  // See Processes::explain_hidden().
  std::string explain(std::string_view text) const;

 private:
  // Returns the real path if it was not shown before, and else an empty one.
  std::filesystem::path add_mount(const std::filesystem::path& path);
  void hide_credential_files(const std::filesystem::path& directory);
  void add_route(const std::filesystem::path& path);
  void hide_sockets();

  const std::filesystem::path sandbox_;
  std::set<std::filesystem::path> system_;
  std::set<std::filesystem::path> shown_;
  std::set<std::filesystem::path> hidden_;
  std::set<std::filesystem::path> private_ = {"/dev", "/dev/shm", "/tmp"};
  std::set<std::filesystem::path> links_;
  std::set<std::filesystem::path> sockets_;
  std::set<std::filesystem::path> hidden_credential_files_;
  std::vector<CredentialFile> new_credential_files_;
  CredentialScanner scanner_;
  KeeperMessage changes_;
};

}  // namespace qa
