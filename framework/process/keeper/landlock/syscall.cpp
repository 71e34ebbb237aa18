#include "process/keeper/landlock/syscall.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <string_view>

#include <climits>

namespace qa::keeper {
namespace {

constexpr int kMaxSymlinks = 40;  // The kernel's MAXSYMLINKS.
constexpr std::size_t kMinPageSize = 4096;
constexpr std::size_t kStringChunkSize = 256;

// The target of a link in /proc that names no file, such as "pipe:[4711]" or "/memfd:x (deleted)".
bool IsAnonymousTarget(std::string_view target) {
  return target.starts_with('/') ? target.ends_with(" (deleted)")
                                 : target.find(':') != std::string_view::npos;
}

// Appends the components of `pending` to the symlink-free `resolved`, in which "" is the root. The
// kernel cannot do this for us, since /proc/self has to mean `thread`.
std::string ResolveComponents(std::string resolved, std::string pending, Symlink last_component,
                              int thread) {
  int symlink_count = 0;
  for (std::size_t start = 0; start < pending.size();) {
    const std::size_t end = std::min(pending.find('/', start), pending.size());
    const bool is_last = end == pending.size();
    const std::string_view name = std::string_view(pending).substr(start, end - start);
    start = end + 1;
    if (name == ".." && !resolved.empty()) resolved.erase(resolved.rfind('/'));
    if (name.empty() || name == "." || name == "..") continue;
    const std::size_t parent_size = resolved.size();
    if (resolved == "/proc" && (name == "self" || name == "thread-self")) {
      resolved.append("/").append(std::to_string(thread));
      continue;
    }
    resolved.append("/").append(name);
    if (is_last && last_component == Symlink::kNoFollow) break;
    const std::string target = ReadLink(resolved);
    if (target.empty()) continue;
    if (++symlink_count > kMaxSymlinks) throw SyscallError{ELOOP};
    if (is_last && resolved.starts_with("/proc/") && IsAnonymousTarget(target)) return "";
    resolved.erase(target.starts_with('/') ? 0 : parent_size);
    pending.replace(0, end, target);
    start = 0;
  }
  return resolved.empty() ? "/" : resolved;
}

}  // namespace

Response Response::ReturnDescriptor(Descriptor descriptor, bool close_on_exec) {
  if (!descriptor) return Return(errno);
  return {Action::kReturnDescriptor, 0, std::move(descriptor), close_on_exec};
}

long ReadProcessMemory(int pid, std::uint64_t address, void* buffer, std::size_t size) {
  const iovec local{buffer, size};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is another process's.
  const iovec remote{reinterpret_cast<void*>(address), size};
  return process_vm_readv(pid, &local, 1, &remote, 1, 0);
}

std::string ReadLink(const std::string& path) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  return size < 0 ? "" : std::string(target.data(), size);
}

void Syscall::read_memory(std::uint64_t address, void* buffer, std::size_t size) const {
  if (ReadProcessMemory(thread(), address, buffer, size) != static_cast<long>(size)) {
    throw SyscallError{EFAULT};
  }
}

std::string Syscall::read_string(std::uint64_t address) const {
  std::string text;
  while (text.size() < PATH_MAX) {
    // The next page may be unmapped.
    const std::uint64_t next = address + text.size();
    const std::size_t size = std::min(kStringChunkSize, kMinPageSize - next % kMinPageSize);
    std::array<char, kStringChunkSize> chunk;
    read_memory(next, chunk.data(), size);
    const std::size_t length = strnlen(chunk.data(), size);
    text.append(chunk.data(), length);
    if (length < size) return text;
  }
  throw SyscallError{ENAMETOOLONG};
}

std::string Syscall::read_last_string(int index) const {
  std::uint64_t last = 0;
  for (std::uint64_t address = argument(index);; address += sizeof address) {
    std::uint64_t element = 0;
    read_memory(address, &element, sizeof element);
    if (element == 0) break;
    last = element;
  }
  try {
    return read_string(last);
  } catch (const SyscallError&) {
    return "";  // The array is empty, or the string is longer than a path.
  }
}

std::string Syscall::get_descriptor_link(int descriptor) const {
  return "/proc/" + std::to_string(thread()) +
         (descriptor == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(descriptor));
}

std::string Syscall::resolve(int directory, const std::string& path, Symlink last_component) const {
  if (path.starts_with('/')) return ResolveComponents("", path, last_component, thread());
  std::string base = ReadLink(get_descriptor_link(directory));
  if (base.empty()) throw SyscallError{errno == ENOENT ? EBADF : errno};
  if (path.empty() && IsAnonymousTarget(base)) return "";
  if (!base.starts_with('/')) throw SyscallError{ENOTDIR};
  if (base == "/") base.clear();
  return ResolveComponents(std::move(base), path, last_component, thread());
}

std::string Syscall::resolve_path(int index, Symlink last_component) const {
  const std::string path = read_string(argument(index));
  if (path.empty()) throw SyscallError{ENOENT};
  return resolve(AT_FDCWD, path, last_component);
}

// A null or empty path means the descriptor itself, for the calls that allow one.
std::string Syscall::resolve_path_at(int index, Symlink last_component) const {
  const std::uint64_t address = argument(index + 1);
  const std::string path = address == 0 ? "" : read_string(address);
  if (path.empty() && int_argument(index) == AT_FDCWD) throw SyscallError{ENOENT};
  return resolve(int_argument(index), path, last_component);
}

void SendResponse(int listener, std::uint64_t id, const Response& response) {
  seccomp_notif_resp reply{.id = id, .error = -response.error};
  if (response.action == Response::Action::kContinue) {
    reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  } else if (response.action == Response::Action::kReturnDescriptor) {
    seccomp_notif_addfd addition{
        .id = id,
        .flags = SECCOMP_ADDFD_FLAG_SEND,
        .srcfd = static_cast<std::uint32_t>(response.descriptor.get()),
        .newfd_flags = static_cast<std::uint32_t>(response.close_on_exec ? O_CLOEXEC : 0)};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition) >= 0) return;
    reply.error = -errno;
  }
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

}  // namespace qa::keeper
