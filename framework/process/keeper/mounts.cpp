#include "process/keeper/mounts.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Before 2.36, glibc has neither the constants nor the wrappers of the newer mount calls.
#ifndef OPEN_TREE_CLONE
#include <linux/mount.h>
#endif

#include <string>
#include <vector>

#include "base/paths.h"
#include "process/keeper/accounts.h"
#include "process/keeper/namespaces.h"

namespace qa::keeper {
namespace {

namespace fs = std::filesystem;

// Where a tree is put together, so that no process meets it before its hidden parts are covered.
constexpr const char* kWorkbench = "/.workbench";

// In the host's namespace the skeleton lies on /proc, of which nothing is ever shown.
fs::path InSkeleton(const fs::path& path) { return "/proc" + path.native(); }

void Enter(const Descriptor& mounts) {
  // A thread that has just been joined may still share the root folder.
  if (unshare(CLONE_FS) != 0 || setns(mounts.get(), CLONE_NEWNS) != 0) {
    ThrowErrno("cannot change the mount namespace");
  }
}

class Visit {
 public:
  Visit(const Descriptor& there, const Descriptor& back) : back_(back) { Enter(there); }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  // Nothing may be spawned in the wrong namespace.
  ~Visit() {
    if (setns(back_.get(), CLONE_NEWNS) != 0) _exit(1);
  }

 private:
  const Descriptor& back_;
};

Descriptor OwnMountNamespace() { return Descriptor(open("/proc/self/ns/mnt", O_CLOEXEC)); }

bool SetAttributes(int from, const char* path, mount_attr attributes) {
  return syscall(SYS_mount_setattr, from, path, AT_RECURSIVE | AT_EMPTY_PATH, &attributes,
                 sizeof attributes) == 0;
}

// A copy of the mounts at and below `path`.
Descriptor CloneTree(const fs::path& path) {
  return Descriptor(static_cast<int>(syscall(SYS_open_tree, AT_FDCWD, path.c_str(),
                                             OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE)));
}

bool MakeReadOnly(const Descriptor& tree) {
  return SetAttributes(tree.get(), "", {.attr_set = MOUNT_ATTR_RDONLY});
}

bool MoveMount(const Descriptor& tree, const fs::path& place) {
  return syscall(SYS_move_mount, tree.get(), "", AT_FDCWD, place.c_str(),
                 MOVE_MOUNT_F_EMPTY_PATH) == 0;
}

// What fails here is reported by the mount that needs it.
void MakeFolders(const fs::path& folder) {
  if (mkdir(folder.c_str(), 0755) == 0 || errno != ENOENT) return;
  MakeFolders(folder.parent_path());
  mkdir(folder.c_str(), 0755);
}

void MakeMountPoint(const fs::path& path, bool folder) {
  const fs::path place = InSkeleton(path);
  MakeFolders(folder ? place : place.parent_path());
  if (!folder) mknod(place.c_str(), S_IFREG | 0600, 0);
}

void MakeLink(const fs::path& link, const fs::path& target) {
  const fs::path place = InSkeleton(link);
  MakeFolders(place.parent_path());
  std::error_code there_already;
  fs::create_symlink(target, place, there_already);
}

void WriteAccounts(const fs::path& sandbox) {
  MakeFolders(InSkeleton("/etc"));
  ReplaceFile(InSkeleton("/etc/passwd"), FormatPasswdFile(sandbox));
  ReplaceFile(InSkeleton("/etc/group"), FormatGroupFile());
}

}  // namespace

Mounts::Mounts(const fs::path& sandbox) : host_(OwnMountNamespace()) {
  Require(SetAttributes(AT_FDCWD, "/", {.propagation = MS_PRIVATE}), "make the mounts private");
  Require(host_ && unshare(CLONE_NEWNS) == 0, "create a mount namespace");
  view_ = OwnMountNamespace();
  const Visit visit(host_, view_);
  Require(mount("tmpfs", "/proc", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") == 0, "mount a tmpfs");
  MakeFolders(InSkeleton("/proc"));
  MakeFolders(InSkeleton("/dev/pts"));
  become_root();
  rules_ = {{"/proc", Rule::kKernel}, {"/dev/pts", Rule::kKernel}};
  add_devices();
  add("/tmp", Rule::kPrivate);
  if (!sandbox.empty()) add(sandbox, Rule::kSandbox);
  WriteAccounts(sandbox);
}

// A chroot would not do: in one, the agent could not make a sandbox of its own.
void Mounts::become_root() const {
  const Descriptor skeleton = CloneTree(InSkeleton("/"));
  Require(skeleton && MakeReadOnly(skeleton), "make the mounts read-only");
  const Visit visit(view_, host_);
  Require(MoveMount(skeleton, "/dev") && chdir("/dev") == 0, "mount the new root");
  // The kernel allows this only while the host's /proc is there to compare with.
  Require(mount("proc", "proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0,
          "mount a fresh /proc");
  Require(mount("devpts", "dev/pts", "devpts", MS_NOSUID | MS_NOEXEC,
                "newinstance,ptmxmode=0666,mode=0620") == 0,
          "mount a fresh /dev/pts");
  Require(syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0,
          "leave the host's files behind");
}

void Mounts::add_devices() {
  const fs::path dev = "/dev";
  for (const char* name : {"full", "null", "random", "tty", "urandom", "zero"}) {
    add(dev / name, Rule::kShown);
  }
  add(dev / "shm", Rule::kPrivate);
  MakeLink(dev / "ptmx", "pts/ptmx");
  MakeLink(dev / "fd", "/proc/self/fd");
  MakeLink(dev / "stdin", "fd/0");
  MakeLink(dev / "stdout", "fd/1");
  MakeLink(dev / "stderr", "fd/2");
}

void Mounts::change(const KeeperMessage& request) {
  const Visit visit(host_, view_);
  for (const std::string& path : request.all("hide")) add(path, Rule::kHidden);
  for (const std::string& path : request.all("private")) add(path, Rule::kPrivate);
  for (const std::string& path : request.all("folder")) MakeFolders(InSkeleton(path));
  const std::vector<std::string> targets = request.all("target");
  std::size_t next = 0;
  for (const std::string& link : request.all("link")) MakeLink(link, targets.at(next++));
  for (const std::string& path : request.all("show")) add(path, Rule::kShown);
}

bool Mounts::needs_mount(const fs::path& path, Rule rule) const {
  auto above = rules_.end();
  for (fs::path folder = path; above == rules_.end() && folder.has_relative_path();) {
    folder = folder.parent_path();
    above = rules_.find(folder);
  }
  const Rule around = above == rules_.end() ? Rule::kHidden : above->second;
  if (rule == Rule::kKernel || around == Rule::kKernel || around == Rule::kSandbox) return false;
  return rule == Rule::kHidden ? around == Rule::kShown : rule != around;
}

void Mounts::add(const fs::path& path, Rule rule) {
  const auto [entry, is_new] = rules_.try_emplace(path, rule);
  // The last word counts on whether a path is shown, but the sandbox's own folders stay.
  const bool overrules =
      entry->second != rule && (entry->second == Rule::kShown || entry->second == Rule::kHidden);
  if (rule == Rule::kPrivate) MakeFolders(InSkeleton(path));
  if (overrules) entry->second = rule;
  if (!overrules && !(is_new && needs_mount(path, rule))) return;
  std::vector<fs::path> below;
  for (auto next = std::next(entry); next != rules_.end() && IsWithin(next->first, path); ++next) {
    if (needs_mount(next->first, next->second)) below.push_back(next->first);
  }
  if (below.empty()) return mount_at(path, path);
  mount_at(kWorkbench, path);
  for (const fs::path& part : below) mount_at(kWorkbench / part.lexically_relative(path), part);
  MakeMountPoint(path, true);
  {
    const Visit visit(view_, host_);
    if (mount(kWorkbench, path.c_str(), nullptr, MS_MOVE, nullptr) != 0) {
      ThrowErrno("cannot mount " + path.string());
    }
  }
  rmdir(InSkeleton(kWorkbench).c_str());
}

void Mounts::mount_at(const fs::path& place, const fs::path& path) const {
  const Rule rule = rules_.at(path);
  std::error_code gone;
  const bool folder = rule == Rule::kPrivate || fs::is_directory(path, gone);
  if (gone) return;
  MakeMountPoint(place == kWorkbench ? place : path, folder);
  fs::path source = path;
  if (rule == Rule::kHidden || rule == Rule::kPrivate) {
    // The mount point is an empty file. git would fail on a device in place of a tracked file.
    source = folder || fs::is_regular_file(path, gone) ? InSkeleton(path) : "/dev/null";
    if (folder) MakeFolders(source);
    if (rule == Rule::kPrivate) chmod(source.c_str(), 01777);
  }
  const Descriptor tree = CloneTree(source);
  const bool writable = rule == Rule::kPrivate || rule == Rule::kSandbox;
  if (!tree || !(writable || MakeReadOnly(tree))) ThrowErrno("cannot copy " + path.string());
  const Visit visit(view_, host_);
  if (!MoveMount(tree, place)) ThrowErrno("cannot mount " + path.string());
}

}  // namespace qa::keeper
