#include "evidence/pruning.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include <fmt/core.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrunableMarker = ".default-run";
// Followed by the id of a process that writes to the run.
constexpr std::string_view kOwnerMarker = ".owner.";

// A rename changes the name, and a copy the inode. Empty unless `directory` is a real directory.
std::string GetDirectoryIdentity(const fs::path& directory) {
  struct stat status {};
  if (lstat(directory.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return "";
  return fmt::format("{} {}\n", directory.filename().string(), status.st_ino);
}

bool IsPrunable(const fs::path& directory) {
  const std::string identity = GetDirectoryIdentity(directory);
  return !identity.empty() && ReadFile(directory / kPrunableMarker) == identity;
}

std::vector<std::string> ListOwners(const fs::path& directory) {
  std::vector<std::string> owners;
  for (const fs::directory_entry& entry : Entries(directory)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(kOwnerMarker)) owners.push_back(name.substr(kOwnerMarker.size()));
  }
  return owners;
}

bool IsStillRunning(const fs::path& directory, const Run& current) {
  return std::ranges::any_of(ListOwners(directory), [&](const std::string& owner) {
    const auto pid = static_cast<int>(std::strtol(&owner[owner.rfind('-') + 1], nullptr, 10));
    return owner != current.owner && owner == GetProcessId(pid);
  });
}

// A scenario may attach a file of any name, so an attempt's directory is not examined.
bool ContainsOnlyEvidence(const fs::path& directory) {
  static const Pattern kAttemptName(R"(attempt-\d+|not-started)");
  static const Pattern kFileName(
      R"((?:\.default-run|\.owner\..+|qa-plan\.[\w-]+\.json|verdict(?:-\d+)?\.(?:txt|json)|report\.(?:html|md)|junit\.xml)(?:\..+\.partial)?)");
  return std::ranges::all_of(Entries(directory), [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    std::error_code ignored;
    const fs::file_status status = entry.symlink_status(ignored);
    if (fs::is_directory(status)) return kAttemptName.match(name) || ContainsOnlyEvidence(entry);
    return fs::is_fifo(status) || (fs::is_regular_file(status) && kFileName.match(name));
  });
}

}  // namespace

std::string GetProcessId(int pid) {
  const std::string stat = ReadFile(fmt::format("/proc/{}/stat", pid));
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  std::string start_time;
  for (int field = 3; field <= 22; ++field) fields >> start_time;
  return fmt::format("{}-{}-{}", ReadFile("/proc/sys/kernel/random/boot_id").substr(0, 4),
                     start_time, pid);
}

void MarkPrunable(const Run& run) {
  std::ofstream(run.folder / kPrunableMarker) << GetDirectoryIdentity(run.folder);
}

void UnmarkPrunable(const Run& run) {
  std::error_code ignored;
  if (IsPrunable(fs::canonical(run.folder, ignored))) fs::remove(run.folder / kPrunableMarker);
}

void RegisterOwner(const Run& run) {
  std::ofstream(run.folder / (std::string(kOwnerMarker) + run.owner)).close();
}

bool HasRegisteredOwner(const fs::path& directory) { return !ListOwners(directory).empty(); }

void PruneOldRuns(const Run& current) {
  std::error_code raced;  // Another run may prune at the same moment.
  std::vector<std::pair<fs::file_time_type, fs::path>> runs;
  for (const fs::directory_entry& entry : Entries(current.default_root)) {
    if (entry.path() == current.folder) continue;  // The newest, whatever the clock says.
    if (IsPrunable(entry)) runs.emplace_back(entry.last_write_time(raced), entry.path());
  }
  std::ranges::sort(runs, std::greater<>());
  for (std::size_t index = kKeptRuns - 1; index < runs.size(); ++index) {
    const fs::path& directory = runs[index].second;
    if (!IsStillRunning(directory, current) && ContainsOnlyEvidence(directory))
      fs::remove_all(directory, raced);
  }
}

}  // namespace qa
