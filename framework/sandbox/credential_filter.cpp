#include "sandbox/credential_filter.h"

#include <utility>

#include "base/credential_files.h"
#include "base/files.h"
#include "base/paths.h"
#include "sandbox/git_index.h"

namespace qa {

namespace fs = std::filesystem;

void CredentialFilter::report_secrets_to(mock::Redactor& redactor) {
  redactor_ = &redactor;
  add_secrets(std::exchange(pending_secrets_, {}));
}

void CredentialFilter::add_secrets(const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets)
    redactor_ == nullptr ? pending_secrets_.push_back(secret) : redactor_->add_secret(secret);
}

bool CredentialFilter::omit_file(const fs::path& source, const fs::path& destination) {
  const std::optional<CredentialFile> file = InspectCredentialFile(source);
  if (!file) return false;
  add_secrets(file->secrets);
  const fs::path real = fs::canonical(source);
  if (!file->must_hide || allowed_files_.contains(real)) return false;
  destinations_by_source_.emplace(real, destination);
  return true;
}

void CredentialFilter::inspect_file(const fs::path& source) {
  if (const std::optional<CredentialFile> file = InspectCredentialFile(source))
    add_secrets(file->secrets);
}

std::vector<fs::path> CredentialFilter::allow_file(const fs::path& source) {
  const fs::path real = fs::canonical(source);
  // Either name may be the credential file's, if `source` is a link.
  for (const fs::path& path : {source, real}) {
    const std::optional<CredentialFile> file = InspectCredentialFile(path);
    if (!file) continue;
    add_secrets(file->secrets);
    allowed_files_.insert(real);
  }
  std::vector<fs::path> destinations;
  while (auto omitted = destinations_by_source_.extract(real))
    destinations.push_back(std::move(omitted.mapped()));
  return destinations;
}

void CredentialFilter::sanitize_git_directory(const fs::path& git_directory) {
  for (const CredentialFile& config : InspectGitDirectory(git_directory)) {
    add_secrets(config.secrets);
    ReplaceFile(config.path, config.sanitized_git_config.value_or(""));
  }
}

void CredentialFilter::update_git_indexes(const fs::path& root) const {
  std::map<fs::path, std::set<std::string>> paths_by_work_tree;
  for (const auto& [source, destination] : destinations_by_source_) {
    fs::path work_tree = destination.parent_path();
    while (IsWithin(work_tree, root) && !fs::is_directory(fs::symlink_status(work_tree / ".git")))
      work_tree = work_tree.parent_path();
    if (IsWithin(work_tree, root))
      paths_by_work_tree[work_tree].insert(destination.lexically_relative(work_tree));
  }
  for (const auto& [work_tree, paths] : paths_by_work_tree)
    MarkAssumeUnchanged(work_tree / ".git", paths);
}

std::set<fs::path> CredentialFilter::get_omitted_files() const {
  std::set<fs::path> sources;
  for (const auto& [source, destination] : destinations_by_source_) sources.insert(source);
  return sources;
}

}  // namespace qa
