#include "evidence/run.h"

#include <unistd.h>

#include <cctype>
#include <vector>

#include <fmt/core.h>

#include "base/paths.h"
#include "base/settings.h"
#include "evidence/ownership.h"
#include "evidence/pruning.h"
#include "qa/errors.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSharedFolders = "shared";

fs::path FindCacheDirectory(const fs::path& parent) {
  return FindUsablePath(parent / kCacheFolder, [](const fs::path& directory) {
    return IsAbsent(directory) || IsOwnedDirectory(directory);
  });
}

// A named folder is often new for each run, and is uploaded whole. So it is only the last resort.
fs::path CacheOutsideTheBuild(const fs::path& named) {
  if (const std::string given = Variable(kCacheVariable); !given.empty()) return given;
  const std::vector<fs::path> caches = CacheFolders();
  const bool usable = !caches.empty() && access(caches.front().c_str(), W_OK) == 0;
  return FindCacheDirectory(usable ? caches.front() : named);
}

AttemptFolder ClaimAttempt(const fs::path& parent) {
  fs::create_directories(parent);
  for (int number = 1;; ++number) {
    fs::path folder = parent / fmt::format("attempt-{}", number);
    if (fs::create_directory(folder)) return {number, std::move(folder)};
  }
}

// A user's entry stops the run, since `latest` would otherwise go on showing other results.
void RequireLatestReplaceable(const fs::path& default_root) {
  const fs::path latest = default_root / "latest";
  if (IsAbsent(latest)) return;
  std::error_code not_a_link;
  const fs::path target = fs::read_symlink(latest, not_a_link);
  if (!not_a_link && !target.has_parent_path() &&
      (HasRegisteredOwner(default_root / target) || IsAbsent(default_root / target))) {
    return;
  }
  throw InputError(
      fmt::format("{} is not a link created by QA Lanes, so it is not replaced; move it, or set "
                  "QA_EVIDENCE_DIR to another directory",
                  latest.string()));
}

void PointLatestAt(const Run& run) {
  const fs::path draft = run.default_root / (".latest." + GetProcessId(getpid()));
  fs::create_directory_symlink(run.folder.filename(), draft);
  fs::rename(draft, run.default_root / "latest");
}

}  // namespace

std::string FolderName(const std::string& name) {
  constexpr std::size_t kLongest = 180;
  std::string folder;
  for (const unsigned char letter : name) {
    const bool plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_' ||
                       (letter == '.' && !folder.empty());
    if (plain) {
      folder += static_cast<char>(letter);
    } else {
      folder += letter == '/' ? "@" : fmt::format("%{:02X}", letter);
    }
  }
  if (folder.size() <= kLongest && folder != "latest") return folder;
  return fmt::format("{}~{:x}", folder.substr(0, kLongest), std::hash<std::string>()(name));
}

Run CurrentRun(RunOwner owner, const fs::path& default_root) {
  const std::string process =
      GetProcessId(owner == RunOwner::kParentProcess ? getppid() : getpid());
  const std::string id = Variable("QA_RUN_ID").empty() ? process : Variable("QA_RUN_ID");
  if (const std::string named = Variable("QA_EVIDENCE_DIR"); !named.empty()) {
    return {id, UserPath(named), {}, CacheOutsideTheBuild(UserPath(named)), process};
  }
  return {id, default_root / FolderName(id), default_root, FindCacheDirectory(default_root),
          process};
}

void OpenRun(const Run& run) {
  if (!run.default_root.empty()) RequireLatestReplaceable(run.default_root);
  try {
    const bool created = fs::create_directories(run.folder);
    const fs::path probe = run.folder / fmt::format(".probe.{}", getpid());
    if (fs::create_directory(probe)) fs::remove(probe);
    CreateOwnedDirectory(run.cache);
    if (run.default_root.empty()) {
      UnmarkPrunable(run);  // The user may have named an earlier default run.
      return;
    }
    RegisterOwner(run);
    PointLatestAt(run);
    if (!created) return;
    MarkPrunable(run);
    PruneOldRuns(run);
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("{}: cannot write the evidence folder: {}; QA_EVIDENCE_DIR names another",
                    run.folder.string(), error.code().message()));
  }
}

fs::path OpenSharedFolder(const Run& run) {
  std::error_code raced;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(24);
  for (const fs::directory_entry& entry :
       fs::directory_iterator(run.cache / kSharedFolders, raced)) {
    if (entry.last_write_time(raced) < long_ago) fs::remove_all(entry, raced);
  }
  fs::path folder = run.cache / kSharedFolders / FolderName(run.id);
  fs::create_directories(folder);
  return folder;
}

void CloseRun(const Run& run) {
  if (!IsOwnedDirectory(run.cache)) return;
  std::error_code read_only;
  fs::remove_all(run.cache / kSharedFolders / FolderName(run.id), read_only);
  if (run.cache == run.folder / run.cache.filename()) fs::remove_all(run.cache, read_only);
}

AttemptFolder NextAttempt(const Run& run, const std::string& scenario) {
  const fs::path parent = run.folder / FolderName(scenario);
  AttemptFolder attempt = ClaimAttempt(parent);
  std::error_code raced;
  const fs::path not_started = parent / kNotStartedFolder;
  if (fs::is_directory(fs::symlink_status(not_started, raced))) {
    fs::remove(not_started / "result.json", raced);
    fs::remove(not_started, raced);
  }
  return attempt;
}

AttemptFolder AwaitAttempt(const Run& run, const std::string& scenario) {
  const fs::path parent = run.folder / FolderName(scenario);
  const fs::path folder = parent / kNotStartedFolder;
  // The last one never came, and a retry must not hide that.
  if (fs::exists(folder)) fs::rename(folder, ClaimAttempt(parent).folder);
  fs::create_directories(folder);
  return {static_cast<int>(Entries(parent).size()), folder};
}

}  // namespace qa
