#include "process/keeper/landlock/file_guard.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "process/keeper/accounts.h"
#include "process/keeper/landlock/process_guard.h"

namespace qa::keeper {
namespace {

// The file type bits of `path` itself, or 0 if it does not exist.
mode_t GetFileType(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

// Opens `path` on the caller's behalf. A FIFO must not block the supervisor.
Response OpenForCaller(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), (flags & ~O_CREAT) | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (file) fcntl(file.get(), F_SETFL, flags);
  return Response::ReturnDescriptor(std::move(file), (flags & O_CLOEXEC) != 0);
}

// The descriptor works as the base of relative paths, and its listing is already at its end.
Response OpenDirectoryAsEmpty(const std::string& path, int flags) {
  Response response = OpenForCaller(path, flags | O_DIRECTORY);
  std::array<char, 32768> entries;
  while (getdents64(response.descriptor.get(), entries.data(), entries.size()) > 0) continue;
  return response;
}

Response OpenText(const std::string& text, int flags) {
  Descriptor file(memfd_create("qa-lanes", MFD_CLOEXEC));
  if (file && pwrite(file.get(), text.data(), text.size(), 0) < 0) return Response::Return(errno);
  return Response::ReturnDescriptor(std::move(file), (flags & O_CLOEXEC) != 0);
}

// As long as stat() says the file is, since git ends with an error on a short read.
Response OpenAsBlankLines(const std::string& path, int flags) {
  constexpr off_t kMaxBlankBytes = 1 << 20;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return Response::Return(errno);
  return OpenText(std::string(std::min(status.st_size, kMaxBlankBytes), '\n'), flags);
}

std::string DescribeTakenName(const std::string& path) {
  return "a program could not create " + path + ", which already exists on this machine";
}

}  // namespace

FileGuard::FileGuard(const std::string& sandbox, Limitations& limitations)
    : sandbox_(sandbox), limitations_(limitations), rules_(sandbox) {}

void FileGuard::change_view(const KeeperMessage& request) {
  rules_.apply(request);
  for (const std::string& glob : request.all("outside")) shared_globs_.push_back(glob);
}

void FileGuard::allow_terminal(int descriptor) {
  const std::string path = ReadLink("/proc/self/fd/" + std::to_string(descriptor));
  if (path.starts_with("/dev/pts/")) rules_.set(path, PathAccess::kReadWrite);
}

bool FileGuard::is_declared_shared(const std::string& path) const {
  return std::ranges::any_of(shared_globs_, [&](const std::string& glob) {
    return fnmatch(glob.c_str(), path.c_str(), FNM_PATHNAME) == 0;
  });
}

PathAccess FileGuard::get_proc_access(const std::string& path) const {
  const int pid = std::atoi(path.c_str() + std::string_view("/proc/").size());
  if (pid == 0) return PathAccess::kReadOnly;
  if (pid != getpid()) return IsSandboxProcess(pid) ? PathAccess::kDevice : PathAccess::kNone;
  // Programs read their parent's status. Landlock would not protect a launcher thread's files.
  return path.find("/task") == std::string::npos ? PathAccess::kReadOnly : PathAccess::kNone;
}

PathAccess FileGuard::get_access(const std::string& path) {
  if (path.empty()) return PathAccess::kReadWrite;
  if (path.starts_with("/proc/")) return get_proc_access(path);
  const PathAccess access = rules_.get_access(path);
  if (access != PathAccess::kNone) return access;
  // Other runs, and the user's own agent, may have entries of their own in a declared directory.
  const std::string entry = rules_.get_shared_entry(path);
  if (entry.empty() || !is_declared_shared(entry) || GetFileType(entry) != S_IFDIR) return access;
  rules_.set(entry, PathAccess::kShared);
  return rules_.get_access(path);
}

Response FileGuard::refuse(const std::string& path, PathAccess access) {
  if (access != PathAccess::kNone) return Response::Return(EROFS);
  // The caller may have seen the other sandbox's entry, and therefore not created its own.
  const std::string entry = rules_.get_shared_entry(path);
  if (!entry.empty() && SharedEntries::FindOtherOwner(entry)) {
    limitations_.add_recoverable("another scenario was using " + entry);
  }
  return Response::Return(ENOENT);
}

Response FileGuard::claim_or_refuse(const std::string& path, PathAccess access) {
  if (access != PathAccess::kNone) return refuse(path, access);
  if (rules_.get_shared_entry(path) != path) {
    const std::string parent(GetParentPath(path));
    // The caller may have seen the machine's directory, and therefore not created its own.
    const std::string entry = rules_.get_shared_entry(path);
    if (GetFileType(entry) == S_IFDIR && get_access(entry) == PathAccess::kNone) {
      limitations_.add_recoverable(DescribeTakenName(entry));
    }
    return parent.empty() ? Response::Return(EROFS) : refuse(parent, get_access(parent));
  }
  if (!shared_entries_.claim(path)) {
    limitations_.add_recoverable("a program had to wait for " + path +
                                 ", which another scenario was using");
    if (Descriptor owner = SharedEntries::FindOtherOwner(path)) {
      return Response::RetryAfter(std::move(owner));
    }
    if (!shared_entries_.claim(path)) return Response::Return(EBUSY);
  }
  if (GetFileType(path) != 0) {
    shared_entries_.release(path);
    limitations_.add_fatal(DescribeTakenName(path));
    return Response::Return(EACCES);
  }
  rules_.set(path, PathAccess::kReadWrite);
  return allow_creation(path);
}

Response FileGuard::allow_creation(const std::string& path) {
  if (!path.starts_with(sandbox_) && GetFileType(path) == 0) {
    shared_entries_.record_creation(path, SharedEntries::Extent::kEntry);
  }
  return Response::Continue();
}

Response FileGuard::open_terminal_master(const std::string& path, int flags) {
  Response response = OpenForCaller(path, flags);
  if (unsigned index = 0; ioctl(response.descriptor.get(), TIOCGPTN, &index) == 0) {
    rules_.set("/dev/pts/" + std::to_string(index), PathAccess::kReadWrite);
  }
  return response;
}

Response FileGuard::check_open(const std::string& path, int flags, const Grants& grants) {
  const PathAccess access = get_access(path);
  if (access == PathAccess::kDevice && path.ends_with("/ptmx")) {
    return open_terminal_master(path, flags);
  }
  if (access == PathAccess::kReadWrite && (flags & O_CREAT) != 0) return allow_creation(path);
  if (access == PathAccess::kReadWrite || access == PathAccess::kDevice ||
      access == PathAccess::kShared) {
    return Response::Continue();
  }
  // Like stat(), it gives no access to the content.
  if ((flags & O_PATH) != 0) return Response::Continue();
  if ((flags & O_CREAT) != 0 && (access == PathAccess::kNone || GetFileType(path) == 0)) {
    return claim_or_refuse(path, access);
  }
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0) return refuse(path, access);
  if (path == "/etc/passwd") return OpenText(FormatPasswdFile(sandbox_), flags);
  if (path == "/etc/group") return OpenText(FormatGroupFile(), flags);
  if (access == PathAccess::kNone) return refuse(path, access);
  // The names in these directories are not personal, and globs such as /etc/*release need them.
  if (access == PathAccess::kReadOnly || path == "/" || path == "/etc" || path == "/dev") {
    return IsGranted(path, grants) ? Response::Continue() : OpenForCaller(path, flags);
  }
  return GetFileType(path) == S_IFDIR ? OpenDirectoryAsEmpty(path, flags)
                                      : OpenAsBlankLines(path, flags);
}

Response FileGuard::check_execute(const std::string& path, const Grants& grants) {
  const PathAccess access = get_access(path);
  if (access == PathAccess::kNone) return refuse(path, access);
  if (access == PathAccess::kMasked) return Response::Return(EACCES);
  if (access == PathAccess::kReadOnly && !IsGranted(path, grants) && GetFileType(path) == S_IFREG) {
    limitations_.add_fatal("a running program could not execute " + path +
                           ", which was shown after that program had started");
  }
  return Response::Continue();
}

Response FileGuard::check_access(const std::string& path, int mode) {
  const PathAccess access = get_access(path);
  const bool is_writable = access == PathAccess::kReadWrite || access == PathAccess::kDevice ||
                           access == PathAccess::kShared;
  const bool is_readable =
      access != PathAccess::kNone || path == "/etc/passwd" || path == "/etc/group";
  if (is_writable || (is_readable && (mode & W_OK) == 0)) return Response::Continue();
  return GetFileType(path) == 0 ? Response::Return(ENOENT) : refuse(path, access);
}

Response FileGuard::check_create(const std::string& path) {
  const PathAccess access = get_access(path);
  if (access == PathAccess::kReadWrite) return allow_creation(path);
  // `mkdir -p` tries each ancestor.
  if (access != PathAccess::kNone && GetFileType(path) != 0) return Response::Return(EEXIST);
  return access == PathAccess::kShared ? Response::Continue() : claim_or_refuse(path, access);
}

Response FileGuard::check_create_directory(const std::string& path) {
  // OutsidePaths removes a declared directory, once no run uses it.
  if (is_declared_shared(path) && rules_.get_shared_entry(path) == path)
    return Response::Continue();
  return check_create(path);
}

Response FileGuard::check_modify(const std::string& path) {
  const PathAccess access = get_access(path);
  const bool is_allowed = access == PathAccess::kReadWrite ||
                          (access == PathAccess::kShared && is_declared_shared(path));
  return is_allowed ? Response::Continue() : refuse(path, access);
}

Response FileGuard::check_remove(const std::string& path, int flags) {
  const PathAccess access = get_access(path);
  if (access != PathAccess::kReadWrite || path == sandbox_) return refuse(path, access);
  if (!shared_entries_.contains(path)) return Response::Continue();
  return release_shared_entry(path, unlinkat(AT_FDCWD, path.c_str(), flags));
}

Response FileGuard::check_rename(const std::string& source, const std::string& destination,
                                 unsigned flags) {
  const PathAccess source_access = get_access(source);
  if (source_access != PathAccess::kReadWrite || source == sandbox_) {
    return refuse(source, source_access);
  }
  const PathAccess access = get_access(destination);
  Response response = access == PathAccess::kReadWrite ? Response::Continue()
                                                       : claim_or_refuse(destination, access);
  if (response.action != Response::Action::kContinue) return response;
  const bool is_tree = GetFileType(source) == S_IFDIR;
  shared_entries_.record_creation(
      destination, is_tree ? SharedEntries::Extent::kTree : SharedEntries::Extent::kEntry);
  if (!shared_entries_.contains(source) || source == destination ||
      (flags & RENAME_EXCHANGE) != 0) {
    return response;
  }
  return release_shared_entry(
      source, renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, destination.c_str(), flags));
}

// A file that the user later creates under this name must not count as the sandbox's.
Response FileGuard::release_shared_entry(const std::string& path, int result) {
  if (result != 0) return Response::Return(errno);
  rules_.erase(path);
  shared_entries_.release(path);
  return Response::Return(0);
}

Response FileGuard::check_link(const std::string& source, const std::string& destination) {
  const PathAccess access = get_access(source);
  if (access == PathAccess::kReadWrite) return check_create(destination);
  return access == PathAccess::kNone ? refuse(source, access) : Response::Return(EXDEV);
}

Response FileGuard::check_connect(const std::string& path) {
  const PathAccess access = get_access(path);
  if (access == PathAccess::kReadWrite || rules_.allows_by_name(path)) return Response::Continue();
  return access == PathAccess::kNone ? refuse(path, access) : Response::Return(ECONNREFUSED);
}

}  // namespace qa::keeper
