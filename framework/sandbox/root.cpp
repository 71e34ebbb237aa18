#include "sandbox/root.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <string_view>

namespace qa {
namespace {

constexpr std::string_view kRootTemplate = "qa-sandbox.XXXXXX";
constexpr const char* kKeptMarker = "kept";
// A symbolic link to the name under which the root was created, so that a renamed root or a
// namesake is not swept. It is the first entry to be created and the last to be removed.
constexpr const char* kOwnershipMarker = ".qa-sandbox";
constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

bool IsRootName(std::string_view name) {
  return name.size() == kRootTemplate.size() &&
         name.starts_with(kRootTemplate.substr(0, kRootTemplate.find('X')));
}

// Whether `folder` is this user's, and still the one at `path`.
bool IsOwnFolderAt(const Descriptor& folder, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(folder.get(), &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino && opened.st_uid == geteuid();
}

// Calls RemoveTree() for each entry of `name` except the one called `excluded`.
void RemoveEntries(int parent, const char* name, std::string_view excluded) {
  fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  DIR* directory = fdopendir(openat(parent, name, kFolderFlags));
  if (directory == nullptr) return;
  while (const dirent* entry = readdir(directory)) {
    const std::string_view child = entry->d_name;
    if (child != "." && child != ".." && child != excluded)
      RemoveTree(dirfd(directory), entry->d_name);
  }
  closedir(directory);
}

void RemoveRoot(int parent, const char* name) {
  RemoveEntries(parent, name, kOwnershipMarker);
  RemoveTree(parent, name);
}

void SweepDeadRoots(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::filesystem::path name = entry.path().filename();
    if (!IsRootName(name.native())) continue;
    const Descriptor root(open(entry.path().c_str(), kFolderFlags));
    if (!root || flock(root.get(), LOCK_EX | LOCK_NB) != 0 || !IsOwnFolderAt(root, entry.path()))
      continue;
    if (std::filesystem::read_symlink(entry.path() / kOwnershipMarker, ignored) == name) {
      RemoveAbandonedRoot(root, entry.path());
    } else if (entry.status(ignored).permissions() == std::filesystem::perms::owner_all) {
      // A run that was killed before its first entry or after its last leaves an empty root.
      rmdir(entry.path().c_str());
    }
  }
}

}  // namespace

void RemoveTree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0 || unlinkat(parent, name, AT_REMOVEDIR) == 0) return;
  RemoveEntries(parent, name, "");
  unlinkat(parent, name, AT_REMOVEDIR);
}

void RemoveAbandonedRoot(const Descriptor& root, const std::filesystem::path& path) {
  if (!IsRootName(path.filename().native()) || faccessat(root.get(), kKeptMarker, F_OK, 0) == 0) {
    return;
  }
  // By way of the descriptor, since `path` leads through other mounts inside the sandbox.
  const Descriptor parent(openat(root.get(), "..", kFolderFlags));
  RemoveRoot(parent.get(), path.filename().c_str());
}

SandboxRoot::SandboxRoot(const std::filesystem::path& folder, bool keep) : kept_(keep) {
  SweepDeadRoots(folder);
  // Another run's sweep can take the new folder before it is locked.
  do {
    std::string name = folder / kRootTemplate;
    if (mkdtemp(name.data()) == nullptr) {
      ThrowErrno("cannot create a sandbox in " + folder.string() +
                 " (QA_SANDBOX_DIR chooses the folder)");
    }
    path_ = name;
    lock_ = Descriptor(open(name.c_str(), kFolderFlags));
    if (lock_ ? TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_SH)) != 0 : errno != ENOENT) {
      ThrowErrno("cannot lock " + name);
    }
  } while (!IsOwnFolderAt(lock_, path_));
  path_ = std::filesystem::canonical(path_);
  if (symlinkat(path_.filename().c_str(), lock_.get(), kOwnershipMarker) != 0) {
    const int cause = errno;
    rmdir(path_.c_str());
    errno = cause;
    ThrowErrno("cannot write in the sandbox " + path_.string());
  }
  if (kept_) ReplaceFile(path_ / kKeptMarker, "QA_KEEP_SANDBOX kept this folder.\n");
}

SandboxRoot::~SandboxRoot() {
  if (!kept_) RemoveRoot(AT_FDCWD, path_.c_str());
}

}  // namespace qa
