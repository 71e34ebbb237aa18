#include "process/keeper/landlock/syscall_table.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process/keeper/landlock/process_guard.h"

namespace qa::keeper {
namespace {

using enum Symlink;
using Condition = ArgumentCondition::Kind;
using Context = const GuardContext&;
using Call = const Syscall&;

// Linux 6.6 added it, with this number on every architecture.
constexpr int kFchmodat2 = 452;

Symlink GetOpenSymlinkMode(int flags) {
  const bool is_exclusive = (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0;
  return is_exclusive || (flags & O_NOFOLLOW) != 0 ? kNoFollow : kFollow;
}

Symlink GetAtSymlinkMode(int flags) {
  return (flags & AT_SYMLINK_NOFOLLOW) != 0 ? kNoFollow : kFollow;
}

Response OpenAt(Context context, Call call) {
  const int flags = call.int_argument(2);
  return context.files.check_open(call.resolve_path_at(0, GetOpenSymlinkMode(flags)), flags,
                                  context.grants);
}

// Programs that create a user namespace are recognised by name, since a container's seccomp profile
// refuses their system calls before the supervisor sees them. A command that one fails to start
// would look as if its sandbox had blocked it, which a probe such as `bwrap ... true` cannot.
void RecordNestedSandbox(Context context, Call call, const std::string& program, int argv_index) {
  const bool creates_namespace = program.ends_with("/bwrap") || program.ends_with("/unshare");
  if (!creates_namespace || access(program.c_str(), X_OK) != 0) return;
  const std::string last_argument = "/" + call.read_last_string(argv_index);
  if (last_argument == "/--help" || last_argument == "/--version") return;
  const std::string description =
      "a program ran " + program + ", which cannot create a user namespace";
  if (last_argument.ends_with("/true")) {
    context.limitations.add_recoverable(description);
  } else {
    context.limitations.add_fatal(description);
  }
}

Response Execute(Context context, Call call) {
  const bool has_directory = call.number() == SYS_execveat;
  const std::string program =
      has_directory ? call.resolve_path_at(0, kFollow) : call.resolve_path(0, kFollow);
  Response response = context.files.check_execute(program, context.grants);
  if (response.error == 0) RecordNestedSandbox(context, call, program, has_directory ? 2 : 1);
  return response;
}

Response ChangeDirectory(Context context, Call call) {
  return context.files.check_access(call.resolve_path(0, kFollow), X_OK);
}

Response AccessAt(Context context, Call call) {
  const int flags = call.number() == SYS_faccessat2 ? call.int_argument(3) : 0;
  return context.files.check_access(call.resolve_path_at(0, GetAtSymlinkMode(flags)),
                                    call.int_argument(2));
}

Response MakeDirectoryAt(Context context, Call call) {
  return context.files.check_create_directory(call.resolve_path_at(0, kNoFollow));
}

template <int kIndex>
Response CreateAt(Context context, Call call) {
  return context.files.check_create(call.resolve_path_at(kIndex, kNoFollow));
}

Response LinkAt(Context context, Call call) {
  const Symlink source = (call.int_argument(4) & AT_SYMLINK_FOLLOW) != 0 ? kFollow : kNoFollow;
  return context.files.check_link(call.resolve_path_at(0, source),
                                  call.resolve_path_at(2, kNoFollow));
}

Response UnlinkAt(Context context, Call call) {
  return context.files.check_remove(call.resolve_path_at(0, kNoFollow), call.int_argument(2));
}

Response RenameAt(Context context, Call call) {
  const unsigned flags = call.number() == SYS_renameat2 ? call.int_argument(4) : 0;
  return context.files.check_rename(call.resolve_path_at(0, kNoFollow),
                                    call.resolve_path_at(2, kNoFollow), flags);
}

template <Symlink kMode>
Response Modify(Context context, Call call) {
  return context.files.check_modify(call.resolve_path(0, kMode));
}

Response ModifyAt(Context context, Call call) {
  return context.files.check_modify(call.resolve_path_at(0, kFollow));
}

template <int kFlagsIndex>
Response ModifyAtWithFlags(Context context, Call call) {
  return context.files.check_modify(
      call.resolve_path_at(0, GetAtSymlinkMode(call.int_argument(kFlagsIndex))));
}

Response ModifyDescriptor(Context context, Call call) {
  return context.files.check_modify(call.resolve(call.int_argument(0), "", kFollow));
}

// The calls with no directory descriptor, which newer architectures lack.
#ifdef SYS_open
Response Open(Context context, Call call) {
  const int flags = call.number() == SYS_creat ? O_CREAT | O_WRONLY : call.int_argument(1);
  return context.files.check_open(call.resolve_path(0, GetOpenSymlinkMode(flags)), flags,
                                  context.grants);
}

Response Access(Context context, Call call) {
  return context.files.check_access(call.resolve_path(0, kFollow), call.int_argument(1));
}

Response MakeDirectory(Context context, Call call) {
  return context.files.check_create_directory(call.resolve_path(0, kNoFollow));
}

template <int kIndex>
Response Create(Context context, Call call) {
  return context.files.check_create(call.resolve_path(kIndex, kNoFollow));
}

Response Link(Context context, Call call) {
  return context.files.check_link(call.resolve_path(0, kNoFollow), call.resolve_path(1, kNoFollow));
}

template <int kFlags>
Response Unlink(Context context, Call call) {
  return context.files.check_remove(call.resolve_path(0, kNoFollow), kFlags);
}

Response Rename(Context context, Call call) {
  return context.files.check_rename(call.resolve_path(0, kNoFollow),
                                    call.resolve_path(1, kNoFollow), 0);
}
#endif

Response CreateSocket(Context context, Call call) {
  return context.network.check_socket(call, context.has_host_network);
}

Response SetReuseAddress(Context context, Call call) {
  return context.network.record_reuse_address(call);
}

Response Bind(Context context, Call call) {
  return context.network.check_bind(call, context.has_host_network);
}

template <int kAddressIndex>
Response SendOrConnect(Context context, Call call) {
  return context.network.check_destination(call, call.argument(kAddressIndex),
                                           call.int_argument(kAddressIndex + 1),
                                           context.has_host_network);
}

Response SendMessages(Context context, Call call) {
  const auto count = call.number() == SYS_sendmsg ? 1 : static_cast<unsigned>(call.argument(2));
  return context.network.check_messages(call, count, context.has_host_network);
}

Response Kill(Context, Call call) { return CheckKill(call); }
Response ActOnProcess(Context, Call call) { return CheckTargetProcess(call, 0); }
Response SetSignalOwner(Context, Call call) { return CheckTargetProcessOrGroup(call, 2); }

Response SetPriority(Context, Call call) {
  return call.int_argument(0) == PRIO_PROCESS ? CheckTargetProcess(call, 1)
                                              : Response::Return(EPERM);
}

// The supervisor could not read the arguments of a process that is not dumpable.
Response SetDumpable(Context, Call) { return Response::Return(0); }

// Landlock forbids every mount, so the namespace would be of no use.
Response CreateUserNamespace(Context context, Call) {
  context.limitations.add_recoverable("a program could not create a user namespace for a sandbox");
  return Response::Return(EPERM);
}

// stat() is left out. It is the most frequent call, and a signal can interrupt a
// suspended call with EINTR, which few programs expect of it.
constexpr SupervisedSyscall kSupervisedSyscalls[] = {
    {SYS_openat, OpenAt},
    {SYS_execve, Execute},
    {SYS_execveat, Execute},
    {SYS_chdir, ChangeDirectory},
    {SYS_faccessat, AccessAt},
    {SYS_faccessat2, AccessAt},
    {SYS_mkdirat, MakeDirectoryAt},
    {SYS_mknodat, CreateAt<0>},
    {SYS_symlinkat, CreateAt<1>},
    {SYS_linkat, LinkAt},
    {SYS_unlinkat, UnlinkAt},
#ifdef SYS_renameat
    {SYS_renameat, RenameAt},
#endif
    {SYS_renameat2, RenameAt},
    {SYS_truncate, Modify<kFollow>},
    {SYS_setxattr, Modify<kFollow>},
    {SYS_removexattr, Modify<kFollow>},
    {SYS_lsetxattr, Modify<kNoFollow>},
    {SYS_lremovexattr, Modify<kNoFollow>},
    {SYS_fchmodat, ModifyAt},
    {kFchmodat2, ModifyAtWithFlags<3>},
    {SYS_utimensat, ModifyAtWithFlags<3>},
    {SYS_fchownat, ModifyAtWithFlags<4>},
    {SYS_fchmod, ModifyDescriptor},
    {SYS_fchown, ModifyDescriptor},
    {SYS_fsetxattr, ModifyDescriptor},
    {SYS_fremovexattr, ModifyDescriptor},
    {SYS_ioctl, ModifyDescriptor, {Condition::kEquals, 1, FS_IOC_SETFLAGS}},
#ifdef SYS_open
    {SYS_open, Open},
    {SYS_creat, Open},
    {SYS_access, Access},
    {SYS_mkdir, MakeDirectory},
    {SYS_mknod, Create<0>},
    {SYS_symlink, Create<1>},
    {SYS_link, Link},
    {SYS_unlink, Unlink<0>},
    {SYS_rmdir, Unlink<AT_REMOVEDIR>},
    {SYS_rename, Rename},
    {SYS_chmod, Modify<kFollow>},
    {SYS_chown, Modify<kFollow>},
    {SYS_lchown, Modify<kNoFollow>},
    {SYS_utime, Modify<kFollow>},
    {SYS_utimes, Modify<kFollow>},
    {SYS_futimesat, ModifyAt},
#endif
    {SYS_socket, CreateSocket},
    {SYS_setsockopt, SetReuseAddress, {Condition::kEquals, 2, SO_REUSEADDR}},
    {SYS_bind, Bind},
    {SYS_connect, SendOrConnect<1>},
    {SYS_sendto, SendOrConnect<4>, {Condition::kIsNotNull, 4}},
    {SYS_sendmsg, SendMessages},
    {SYS_sendmmsg, SendMessages},
    {SYS_kill, Kill},
    {SYS_tkill, ActOnProcess},
    {SYS_tgkill, ActOnProcess},
    {SYS_rt_sigqueueinfo, ActOnProcess},
    {SYS_rt_tgsigqueueinfo, ActOnProcess},
    // With /proc/PID, this is where the descriptors for pidfd_send_signal() come from.
    {SYS_pidfd_open, ActOnProcess},
    {SYS_fcntl, SetSignalOwner, {Condition::kEquals, 1, F_SETOWN}},
    // The kernel signals a process that exceeds its limits.
    {SYS_prlimit64, ActOnProcess, {Condition::kHasAnyBit, 0, UINT32_MAX}},
    {SYS_setpriority, SetPriority},
    {SYS_prctl, SetDumpable, {Condition::kEquals, 0, PR_SET_DUMPABLE}},
    {SYS_unshare, CreateUserNamespace, {Condition::kHasAnyBit, 0, CLONE_NEWUSER}},
    {SYS_clone, CreateUserNamespace, {Condition::kHasAnyBit, 0, CLONE_NEWUSER}},
    // These would bypass the calls above. Their users fall back to those, as on an older kernel.
    {SYS_clone3},
    {SYS_openat2},
    {SYS_io_uring_setup},
};

}  // namespace

std::span<const SupervisedSyscall> GetSupervisedSyscalls() { return kSupervisedSyscalls; }

}  // namespace qa::keeper
