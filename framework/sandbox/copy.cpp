#include "sandbox/copy.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/credential_files.h"
#include "base/paths.h"
#include "base/settings.h"
#include "qa/errors.h"
#include "qa/sandbox.h"
#include "sandbox/credential_filter.h"
#include "sandbox/credential_scanner.h"
#include "sandbox/git_copy.h"
#include "sandbox/own_evidence.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// Every sandbox has these, and a program such as Python does not work as a copy.
constexpr std::array kSystemFolders = {"/bin",           "/dev",           "/lib",
                                       "/proc",          "/usr/bin",       "/usr/lib",
                                       "/usr/local/bin", "/usr/local/lib", "/usr/share"};

// Whether a link in `folder` with this target means the same in any copy of the tree at `top`.
bool StaysWithin(const fs::path& target, fs::path folder, const fs::path& top) {
  if (target.is_absolute()) return false;
  auto part = target.begin();
  for (; part != target.end() && (*part == ".." || *part == "."); ++part) {
    if (*part == "..") folder = folder.parent_path();
  }
  return IsWithin(folder, top) && std::find(part, target.end(), "..") == target.end();
}

class Copier {
 public:
  Copier() = default;
  Copier(CredentialFilter& filter, CredentialFiles credential_files)
      : filter_(&filter), credential_files_(credential_files) {}

  void copy_tree(const fs::path& from, const fs::path& to) {
    trees_.emplace_back(from, to);
    copy(from, to, from);
  }

 private:
  void copy(const fs::path& from, const fs::path& to, const fs::path& top) {
    if (fs::is_symlink(to)) fs::remove(to);  // Never written through.
    if (to.filename() == ".git" && CopyRepositoryBehind(from, to)) {
      if (filter_ != nullptr) filter_->sanitize_git_directory(to);
      return;
    }
    const fs::file_status status = fs::symlink_status(from);
    if (fs::is_directory(status)) {
      copy_directory(from, to, top);
    } else if (fs::is_symlink(status)) {
      copy_link(from, to, top);
    } else if (fs::is_regular_file(status)) {
      fs::copy_file(from, to, fs::copy_options::overwrite_existing);
      fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
    }
  }

  void copy_directory(const fs::path& from, const fs::path& to, const fs::path& top) {
    fs::create_directory(to);
    CredentialFilter* const filter = filter_;
    const bool is_git_directory = filter != nullptr && IsGitDirectory(from);
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path name = entry.path().filename();
      // A branch or a dependency's file may have any name.
      const bool is_users = !is_git_directory && !IsDependencyDirectoryName(name.native());
      if (filter != nullptr && is_omitted(entry, to / name, is_users)) continue;
      if (!is_users) filter_ = nullptr;
      copy(entry.path(), to / name, top);
      filter_ = filter;
    }
    DetachIfRepository(from, to);
    if (is_git_directory) filter->sanitize_git_directory(to);
  }

  bool is_omitted(const fs::directory_entry& entry, const fs::path& to, bool is_users) const {
    std::error_code error;
    if (entry.is_directory(error)) return is_users && IsEvidenceDirectory(entry);
    // A link of any name may lead to a credential file.
    const bool is_judged_by_target =
        entry.is_symlink(error) && !HasCredentialFileName(entry.path().native());
    const fs::path source = is_judged_by_target ? fs::canonical(entry, error) : entry.path();
    if (credential_files_ == CredentialFiles::kOmit) return filter_->omit_file(source, to);
    filter_->inspect_file(source);
    return false;
  }

  void copy_link(const fs::path& from, const fs::path& to, const fs::path& top) {
    const auto link_to = [&](const fs::path& target) {
      fs::remove(to);
      fs::create_symlink(target, to);
    };
    const fs::path target = fs::read_symlink(from);
    if (StaysWithin(target, from.parent_path(), top)) return link_to(target);
    std::error_code dangles;
    const fs::path next = from.parent_path() / target;
    const fs::path first_step =
        (fs::weakly_canonical(next.parent_path(), dangles) / next.filename()).lexically_normal();
    const fs::path end = fs::canonical(from, dangles);
    for (const fs::path& place : {first_step, end}) {
      if (const fs::path copied = copy_of(place); !copied.empty()) {
        return link_to(copied.lexically_relative(to.parent_path()));
      }
    }
    // It still dangles, but a write through it stays in the copy.
    if (dangles) return link_to(to.filename().string() + ".missing");
    const auto holds_it = [&](const char* folder) { return IsWithin(end, folder); };
    if (std::ranges::any_of(kSystemFolders, holds_it)) return link_to(end);
    RefuseIfBoundless(from, end, to);
    copy_tree(end, to);
  }

  static void RefuseIfBoundless(const fs::path& link, const fs::path& end, const fs::path& to) {
    const auto lies_in_it = [&](const fs::path& path) {
      std::error_code unreachable;
      return IsWithin(fs::weakly_canonical(path, unreachable), end);
    };
    if (!lies_in_it(to.parent_path()) && std::ranges::none_of(RealHomes(), lies_in_it)) return;
    throw InputError(fmt::format(
        "cannot copy the link {}: it leads to {}, which holds a whole home or the sandbox itself",
        link.string(), end.string()));
  }

  // Empty if `original` is in none of the trees.
  fs::path copy_of(const fs::path& original) const {
    for (const auto& [from, to] : trees_) {
      if (original == from) return to;
      if (IsWithin(original, from)) return to / original.lexically_relative(from);
    }
    return {};
  }

  CredentialFilter* filter_ = nullptr;  // Null where everything is copied.
  CredentialFiles credential_files_ = CredentialFiles::kInclude;
  std::vector<std::pair<fs::path, fs::path>> trees_;
};

}  // namespace

void CopySelfContained(const fs::path& from, const fs::path& to) { Copier().copy_tree(from, to); }

void CopyUserFiles(const fs::path& from, const fs::path& to, CredentialFilter& filter,
                   CredentialFiles credential_files) {
  Copier(filter, credential_files).copy_tree(from, to);
  filter.update_git_indexes(to);
}

}  // namespace qa
