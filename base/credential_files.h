// Recognises files that hold credentials, such as .env, .npmrc and private keys, and extracts their
// secret values. docs/isolation.md lists the files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace qa {

struct CredentialFile {
  std::filesystem::path path;
  std::vector<std::string> secrets;
  // False for a file that programs need for more than its secrets, which are then only masked.
  bool must_hide = true;
  // For a git configuration, its text without the credentials.
  std::optional<std::string> sanitized_git_config;
};

// By the path alone, with no system call: whether InspectCredentialFile() can accept it.
bool HasCredentialFileName(std::string_view path);

// Empty if `path` is no credential file. Follows a link, reads at most 1 MiB, and never opens a
// FIFO or a device.
std::optional<CredentialFile> InspectCredentialFile(const std::filesystem::path& path);

// The secret values in a file's `text`. Empty unless HasCredentialFileName(path).
std::vector<std::string> ExtractFileSecrets(std::string_view path, const std::string& text);

// The configuration files that hold credentials, of a git directory and of its submodules and
// linked worktrees.
std::vector<CredentialFile> InspectGitDirectory(const std::filesystem::path& git_directory);

}  // namespace qa
