#include "process/keeper/outside_paths.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/paths.h"

namespace qa::keeper {
namespace {

namespace fs = std::filesystem;

void AddLinkTargets(const fs::path& folder, std::vector<fs::path>& targets) {
  std::error_code gone;
  for (const fs::directory_entry& entry : Entries(folder)) {
    if (entry.is_symlink(gone)) {
      targets.push_back((folder / fs::read_symlink(entry, gone)).lexically_normal());
    } else if (entry.is_directory(gone)) {
      AddLinkTargets(entry, targets);
    }
  }
}

}  // namespace

OutsidePaths::OutsidePaths(fs::path root) : root_(std::move(root)) {}

void OutsidePaths::add(std::vector<std::string> globs) {
  std::erase_if(globs,
                [&](const std::string& glob) { return std::ranges::count(globs_, glob) > 0; });
  if (globs.empty()) return;
  globs_.insert(globs_.end(), globs.begin(), globs.end());
  for (const fs::path glob : globs) {
    for (const fs::path& parent : Glob(glob.parent_path())) {
      parents_.try_emplace(parent, Descriptor(open(parent.c_str(), O_DIRECTORY | O_CLOEXEC)));
    }
  }
  const bool alone = is_only_run();
  for (const auto& [path, parent] : parents_) flock(parent.get(), LOCK_SH | LOCK_NB);
  for (const fs::path& entry : new_entries(globs)) before_.insert(entry);
  if (alone) return;
  // A live run may have made the folders, and leaves them to whichever ends last.
  for (const std::string& glob : globs) {
    for (const fs::path& folder : Glob(glob)) before_.erase(folder);
  }
}

// Each folder comes after its entries.
std::vector<fs::path> OutsidePaths::new_entries(const std::vector<std::string>& globs) const {
  std::vector<fs::path> entries;
  for (const std::string& glob : globs) {
    for (const fs::path& folder : Glob(glob)) {
      for (const fs::directory_entry& entry : Entries(folder)) entries.push_back(entry);
      entries.push_back(folder);
    }
  }
  std::erase_if(entries, [&](const fs::path& entry) { return before_.contains(entry); });
  return entries;
}

bool OutsidePaths::is_only_run() {
  return std::ranges::all_of(
      parents_, [](const auto& parent) { return !flock(parent.second.get(), LOCK_EX | LOCK_NB); });
}

std::vector<std::string> OutsidePaths::remove_linked_entries() {
  const std::vector<fs::path> entries = new_entries(globs_);
  if (entries.empty()) return {};
  std::vector<fs::path> targets;
  AddLinkTargets(root_, targets);
  std::vector<std::string> removed;
  std::error_code not_ours;
  for (const fs::path& entry : entries) {
    const auto names_it = [&](const fs::path& target) {
      return entry == target || entry.parent_path() / entry.stem() == target;
    };
    if (std::ranges::any_of(targets, names_it) && fs::remove(entry, not_ours)) {
      removed.push_back(entry);
    }
  }
  return removed;
}

std::vector<std::string> OutsidePaths::remove_empty_directories() {
  // Another run may be about to use a directory that is empty now.
  if (new_entries(globs_).empty() || !is_only_run()) return {};
  std::vector<std::string> removed;
  for (const std::string& glob : globs_) {
    for (const fs::path& folder : Glob(glob)) {
      if (!before_.contains(folder) && rmdir(folder.c_str()) == 0) removed.push_back(folder);
    }
  }
  return removed;
}

}  // namespace qa::keeper
