#include "sandbox/credential_scanner.h"

#include <dirent.h>

#include <algorithm>
#include <memory>

#include "sandbox/own_evidence.h"

namespace qa {
namespace {

// std::filesystem would split each entry's path into components, which takes most of the time.
struct DirectoryListing {
  std::vector<std::string> directories;
  std::vector<std::string> files;

  explicit DirectoryListing(const std::string& directory) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(directory.c_str()), closedir);
    if (!stream) return;
    while (const dirent* entry = readdir(stream.get())) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      std::error_code error;
      const bool is_directory = entry->d_type == DT_UNKNOWN
                                    ? std::filesystem::is_directory(std::filesystem::symlink_status(
                                          directory + "/" + entry->d_name, error))
                                    : entry->d_type == DT_DIR;
      (is_directory ? directories : files).emplace_back(name);
    }
  }

  bool has_directory(const char* name) const { return std::ranges::count(directories, name) > 0; }
  bool has_file(const char* name) const { return std::ranges::count(files, name) > 0; }

  bool is_git_directory() const {
    return has_directory("objects") && has_directory("refs") && has_file("HEAD");
  }

  bool may_be_evidence() const {
    return has_file("latest") || has_file(".created-by-qa-lanes") || has_directory("attempt-1");
  }

  // Such as that of Node, of a Python environment or of a JDK.
  bool is_installation_prefix() const {
    return has_directory("bin") && has_directory("lib") &&
           (has_file("pyvenv.cfg") || has_directory("conda-meta") ||
            (has_directory("include") && !has_directory(".git") && !has_file(".git")));
  }
};

bool IsInstallationDirectoryName(std::string_view name) {
  return name == "lib" || name == "lib64" || name == "include" || name == "share" || name == "pkgs";
}

}  // namespace

bool IsDependencyDirectoryName(std::string_view name) {
  return name == "node_modules" || name == "site-packages" || name == "dist-packages" ||
         name == "__pycache__" || name == "CMakeFiles" || name == ".pnpm-store";
}

std::vector<CredentialFile> CredentialScanner::scan_tree(const std::filesystem::path& directory) {
  std::vector<CredentialFile> files;
  const auto is_dependency = [](const std::filesystem::path& component) {
    return IsDependencyDirectoryName(component.native());
  };
  if (std::ranges::none_of(directory, is_dependency)) scan_directory(directory, files);
  return files;
}

void CredentialScanner::scan_directory(const std::string& directory,
                                       std::vector<CredentialFile>& files) {
  if (is_excluded_(directory) || !visited_.insert(directory).second) return;
  const DirectoryListing listing(directory);
  if (listing.may_be_evidence() && IsEvidenceDirectory(directory)) return;
  const std::string prefix = directory + "/";
  for (const std::string& name : listing.files) {
    const std::string path = prefix + name;
    if (!HasCredentialFileName(path)) continue;
    if (std::optional<CredentialFile> file = InspectCredentialFile(path))
      files.push_back(std::move(*file));
  }
  if (listing.is_git_directory()) {
    std::ranges::move(InspectGitDirectory(directory), std::back_inserter(files));
    return;
  }
  if (listing.has_file("CACHEDIR.TAG")) return;
  const bool is_prefix = listing.is_installation_prefix();
  for (const std::string& name : listing.directories) {
    if (!IsDependencyDirectoryName(name) && !(is_prefix && IsInstallationDirectoryName(name)))
      scan_directory(prefix + name, files);
  }
}

}  // namespace qa
