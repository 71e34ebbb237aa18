#include "sandbox/snapshot.h"

#include <algorithm>

#include "base/absence.h"
#include "base/digest.h"
#include "qa/outcome.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

std::string FileDigest(const fs::path& file, fs::perms permissions) {
  const bool executable = (permissions & fs::perms::owner_exec) != fs::perms::none;
  try {
    return (executable ? "program:" : "file:") + Sha256OfFile(file);
  } catch (const HarnessError&) {
    if (std::error_code gone; fs::exists(file, gone))
      NoteAbsence(file.string() + " cannot be read");
    return "unreadable";
  }
}

// A running agent may remove an entry at any moment, so nothing here throws.
void AddEntries(const fs::path& folder, const fs::path& prefix,
                const std::vector<std::string>& ignored, Snapshot& snapshot) {
  std::error_code gone;
  fs::directory_iterator next(folder, gone);
  if (gone == std::errc::permission_denied) NoteAbsence(folder.string() + " cannot be listed");
  for (const fs::directory_iterator end; next != end; next.increment(gone)) {
    const fs::path& path = next->path();
    if (std::ranges::count(ignored, path.filename().native()) > 0) continue;
    const fs::path name = prefix / path.filename();
    const fs::file_status status = next->symlink_status(gone);
    if (fs::is_directory(status)) {
      snapshot[name] = "folder";
      AddEntries(path, name, ignored, snapshot);
    } else if (fs::is_symlink(status)) {
      snapshot[name] = "link:" + Sha256(fs::read_symlink(path, gone).native());
    } else if (fs::is_regular_file(status)) {
      snapshot[name] = FileDigest(path, status.permissions());
    } else if (fs::exists(status)) {
      snapshot[name] = fs::is_socket(status) ? "socket" : "special";
    }
  }
}

}  // namespace

Snapshot SnapshotOf(const fs::path& folder, const std::vector<std::string>& ignored) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw HarnessError("cannot take a snapshot of " + folder.string() + ": not a folder");
  }
  if (!fs::exists(folder)) NoteAbsence("there is no folder " + folder.string());
  Snapshot snapshot;
  AddEntries(folder, {}, ignored, snapshot);
  return snapshot;
}

std::vector<std::string> Changes(const Snapshot& before, const Snapshot& after) {
  Snapshot both = before;
  both.insert(after.begin(), after.end());
  std::vector<std::string> changes;
  for (const auto& [path, digest] : both) {
    if (!before.contains(path)) {
      changes.push_back("added: " + path);
    } else if (!after.contains(path)) {
      changes.push_back("removed: " + path);
    } else if (after.at(path) != digest) {
      changes.push_back("changed: " + path);
    }
  }
  return changes;
}

std::string Digest(const Snapshot& snapshot) {
  std::string all;
  for (const auto& [path, digest] : snapshot) {
    all.append(path).append(1, '\0').append(digest).append(1, '\0');
  }
  return Sha256(all);
}

}  // namespace qa
