#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "qa/mock/redactor.h"

namespace qa {

// Keeps the user's credentials out of the copies in one sandbox, and collects their values.
class CredentialFilter {
 public:
  // Gives `redactor` the values found so far, and all later ones. It must outlive those calls.
  void report_secrets_to(mock::Redactor& redactor);

  // Whether the copy of a directory must leave out `source`, which would go to `destination`.
  bool omit_file(const std::filesystem::path& source, const std::filesystem::path& destination);
  // Collects the values of a file that is copied in any case.
  void inspect_file(const std::filesystem::path& source);
  // The scenario names `source`, so no copy omits it. Returns where earlier copies have omitted it.
  std::vector<std::filesystem::path> allow_file(const std::filesystem::path& source);
  // Removes the credentials from the configuration of a copied git directory.
  void sanitize_git_directory(const std::filesystem::path& git_directory);
  // Keeps `git status` clean in each repository below `root` that tracks an omitted file.
  void update_git_indexes(const std::filesystem::path& root) const;

  // Real paths of the originals.
  std::set<std::filesystem::path> get_omitted_files() const;
  const std::set<std::filesystem::path>& get_allowed_files() const { return allowed_files_; }

 private:
  void add_secrets(const std::vector<std::string>& secrets);

  std::multimap<std::filesystem::path, std::filesystem::path> destinations_by_source_;
  std::set<std::filesystem::path> allowed_files_;
  std::vector<std::string> pending_secrets_;
  mock::Redactor* redactor_ = nullptr;
};

}  // namespace qa
