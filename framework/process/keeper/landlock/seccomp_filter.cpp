#include "process/keeper/landlock/seccomp_filter.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <vector>

#include "process/keeper/landlock/syscall_table.h"
#include "process/keeper/namespaces.h"

namespace qa::keeper {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_AARCH64;
#elif defined(__riscv)
constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_RISCV64;
#else
constexpr std::uint32_t kAuditArchitecture = 0;
#endif

// mseal() of Linux 6.10. Later calls, such as setxattrat(), are refused as that kernel would.
constexpr std::uint32_t kLastReviewedSyscall = 462;

using BpfProgram = std::vector<sock_filter>;

constexpr sock_filter LoadWord(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset));
}

constexpr sock_filter JumpIf(std::uint16_t test, std::uint32_t value, std::size_t skip_if_true,
                             std::size_t skip_if_false) {
  return {static_cast<std::uint16_t>(BPF_JMP | test | BPF_K),
          static_cast<std::uint8_t>(skip_if_true), static_cast<std::uint8_t>(skip_if_false), value};
}

constexpr sock_filter ReturnAction(std::uint32_t action) {
  return BPF_STMT(BPF_RET | BPF_K, action);
}

// The architectures above are little-endian, so an argument's low word comes first.
BpfProgram CompileCondition(const ArgumentCondition& condition) {
  using enum ArgumentCondition::Kind;
  constexpr sock_filter kSuspend = ReturnAction(SECCOMP_RET_USER_NOTIF);
  constexpr sock_filter kAllow = ReturnAction(SECCOMP_RET_ALLOW);
  const std::size_t low_word = offsetof(seccomp_data, args) + condition.index * sizeof(__u64);
  if (condition.kind == kAlways) return {kSuspend};
  if (condition.kind == kIsNotNull) {
    return {LoadWord(low_word),
            JumpIf(BPF_JEQ, 0, 0, 2),
            LoadWord(low_word + sizeof(__u32)),
            JumpIf(BPF_JEQ, 0, 1, 0),
            kSuspend,
            kAllow};
  }
  return {LoadWord(low_word),
          JumpIf(condition.kind == kEquals ? BPF_JEQ : BPF_JSET, condition.value, 0, 1), kSuspend,
          kAllow};
}

BpfProgram CompileFilter() {
  BpfProgram program = {
      LoadWord(offsetof(seccomp_data, arch)),      JumpIf(BPF_JEQ, kAuditArchitecture, 1, 0),
      ReturnAction(SECCOMP_RET_KILL_PROCESS),      LoadWord(offsetof(seccomp_data, nr)),
      JumpIf(BPF_JGT, kLastReviewedSyscall, 0, 1), ReturnAction(SECCOMP_RET_ERRNO | ENOSYS)};
  for (const SupervisedSyscall& supervised : GetSupervisedSyscalls()) {
    const BpfProgram body = supervised.evaluate == nullptr
                                ? BpfProgram{ReturnAction(SECCOMP_RET_ERRNO | ENOSYS)}
                                : CompileCondition(supervised.condition);
    program.push_back(JumpIf(BPF_JEQ, supervised.number, 0, body.size()));
    program.insert(program.end(), body.begin(), body.end());
  }
  program.push_back(ReturnAction(SECCOMP_RET_ALLOW));
  return program;
}

}  // namespace

Descriptor InstallSeccompFilter() {
  static BpfProgram program = CompileFilter();
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return {};
  // Before Linux 5.16 a filter also turned on a slow mitigation, and some systems still ask for it.
  constexpr unsigned kFlags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                              SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
  return Descriptor(
      static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, kFlags, &filter)));
}

void RequireSupervision() {
  if (kAuditArchitecture == 0) throw Refusal("cannot filter this architecture's system calls");
  std::array<int, 2> ends{};
  Require(pipe(ends.data()) == 0, "create a pipe");
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  int filter_error = EIO;
  const pid_t child = fork();
  Require(child >= 0, "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    filter_error = InstallSeccompFilter() ? 0 : errno;
    writer = {};
    pause();
    _exit(0);
  }
  writer = {};
  char end_of_file = 0;
  std::ignore = read(reader.get(), &end_of_file, 1);
  const bool is_readable = ReadProcessMemory(child, reinterpret_cast<std::uintptr_t>(&filter_error),
                                             &filter_error, sizeof filter_error) > 0;
  const int read_error = errno;
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  errno = is_readable ? filter_error : read_error;
  Require(is_readable, "read the memory of a child process");
  Require(filter_error == 0, "install a seccomp listener");
}

}  // namespace qa::keeper
