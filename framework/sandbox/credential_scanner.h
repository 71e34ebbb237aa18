#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/credential_files.h"

namespace qa {

// Whether a directory of this name holds third-party packages or a tool's output, and so none of
// the user's credentials.
bool IsDependencyDirectoryName(std::string_view name);

// Finds the credential files below directories. It runs in every scenario, so it lists each
// directory once, opens only files with a credential file's name, and skips dependencies,
// toolchains, git's objects and evidence. It follows no link to a directory.
class CredentialScanner {
 public:
  using Predicate = std::function<bool(const std::string& directory)>;

  explicit CredentialScanner(Predicate is_excluded) : is_excluded_(std::move(is_excluded)) {}

  // `directory` is a real path. Returns only what no earlier call has returned.
  std::vector<CredentialFile> scan_tree(const std::filesystem::path& directory);

 private:
  void scan_directory(const std::string& directory, std::vector<CredentialFile>& files);

  Predicate is_excluded_;
  std::unordered_set<std::string> visited_;
};

}  // namespace qa
