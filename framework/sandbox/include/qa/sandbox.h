// The folders and the environment of one scenario. Not thread-safe.
//
//   <root>/home      HOME and the XDG folders
//   <root>/project   where commands start, and what relative paths here refer to
//   <root>/tmp       TMPDIR
//
// The root is short enough for a Unix socket's path, and is removed with this object unless
// it is kept. Making one sweeps the roots of runs that died. Faults throw HarnessError.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

using Variables = std::map<std::string, std::string>;

// Relative path to a digest of the entry's kind, content and executable bit, for all below a
// folder.
using Snapshot = std::map<std::string, std::string>;

// "added: a.txt", "changed: b.txt" and "removed: c.txt", sorted by path.
std::vector<std::string> Changes(const Snapshot& before, const Snapshot& after);
// One SHA-256 over a whole snapshot.
std::string Digest(const Snapshot& snapshot);

// What the copy of a directory does with .env, private keys and the like. Their secret values are
// masked in either case.
enum class CredentialFiles { kOmit, kInclude };

class CredentialFilter;

class Sandbox {
 public:
  static constexpr std::size_t kMaxReadBytes = std::size_t{32} << 20;

  // kIfAsked obeys QA_KEEP_SANDBOX. It is for a sandbox whose path the user is told.
  enum class Keep { kNever, kIfAsked };

  explicit Sandbox(Keep keep = Keep::kNever);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::filesystem::path root() const;
  std::filesystem::path home() const;
  std::filesystem::path project() const;
  std::filesystem::path tmp() const;

  // Paths are relative to project(), or absolute inside root(). Any other path is refused, and so
  // is one that leaves through a link. A link exists even if its target does not.
  bool exists(const std::filesystem::path& path) const;
  // Empty if the file is missing, unreadable or no regular file. A scenario that then passes is
  // UNTESTED, so ask exists() about a file that may be absent. Throws InputError if it has more
  // than kMaxReadBytes.
  std::string read(const std::filesystem::path& path) const;
  // Creates parent folders, and returns the full path.
  std::filesystem::path write(const std::filesystem::path& path, std::string_view content);
  // Creates a folder with its parents, and returns the full path.
  std::filesystem::path make_folder(const std::filesystem::path& path);
  // Makes `path` a symbolic link, in place of any file or link, and returns its full path. `target`
  // is stored as given. If it is outside the sandbox, processes can read it.
  std::filesystem::path link(const std::filesystem::path& path,
                             const std::filesystem::path& target);
  // Copies a file, or the content of a folder such as a git repository, from anywhere. Returns the
  // full path of the copy, which is writable and does not lead back to the original. A directory
  // comes without QA Lanes' evidence, and without each credential file that no call names as
  // `from`.
  std::filesystem::path copy_in(const std::filesystem::path& from,
                                const std::filesystem::path& to = ".",
                                CredentialFiles credential_files = CredentialFiles::kOmit);
  // Leaves out entries with one of the `ignored` names, at any depth. A missing folder is treated
  // as read() treats a missing file.
  Snapshot snapshot(const std::filesystem::path& folder = ".",
                    const std::vector<std::string>& ignored = {}) const;

  // What every process starts with. It holds nothing of the caller's until pass_through().
  const Variables& environment() const;
  void set(const std::string& name, std::string value);
  // Copies the caller's variable, if set. Refuses one that points into the sandbox, such as HOME.
  void pass_through(const std::string& name);

  // Whether the root outlives this object.
  bool kept() const;
  // Internal: where the links that link() made lead, if that is outside, in the order of making.
  const std::vector<std::filesystem::path>& linked_outside() const;
  // Internal: what copy_in() has found of credential files.
  CredentialFilter& get_credential_filter() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
