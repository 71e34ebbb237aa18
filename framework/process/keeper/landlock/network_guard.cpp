#include "process/keeper/landlock/network_guard.h"

#include <fcntl.h>
#include <linux/netlink.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>

#include <climits>

namespace qa::keeper {
namespace {

class SocketAddress {
 public:
  SocketAddress(const Syscall& call, std::uint64_t address, std::size_t size) : size_(size) {
    if (size < sizeof(sa_family_t) || size > sizeof storage_) throw SyscallError{EINVAL};
    call.read_memory(address, &storage_, size);
  }

  int family() const { return storage_.ss_family; }

  std::optional<InternetAddress> get_internet_address() const {
    const auto& version4 = reinterpret_cast<const sockaddr_in&>(storage_);
    const auto& version6 = reinterpret_cast<const sockaddr_in6&>(storage_);
    if (family() == AF_INET6) return InternetAddress{version6.sin6_addr, ntohs(version6.sin6_port)};
    if (family() != AF_INET) return std::nullopt;
    return InternetAddress::FromIpv4(version4.sin_addr, ntohs(version4.sin_port));
  }

  std::string get_unix_name() const {
    return {reinterpret_cast<const sockaddr_un&>(storage_).sun_path,
            size_ - offsetof(sockaddr_un, sun_path)};
  }

  // Empty unless it is a Unix socket in the file system.
  std::string get_unix_path() const {
    const std::string name = family() == AF_UNIX ? get_unix_name() : "";
    return name.substr(0, name.find('\0'));
  }

  bool is_tcp_port_occupied() const {
    const Descriptor probe(socket(family(), SOCK_STREAM | SOCK_CLOEXEC, 0));
    return bind(probe.get(), reinterpret_cast<const sockaddr*>(&storage_), size_) != 0 &&
           errno == EADDRINUSE;
  }

 private:
  sockaddr_storage storage_{};
  std::size_t size_;
};

// Of the socket that is the call's first argument.
ino_t GetSocketInode(const Syscall& call) {
  struct stat status {};
  if (stat(call.get_descriptor_link(call.int_argument(0)).c_str(), &status) != 0) {
    throw SyscallError{EBADF};
  }
  return status.st_ino;
}

std::string DescribeOccupiedPort(int port) {
  return "a program could not bind port " + std::to_string(port) +
         ", which is in use on this machine or was within a minute";
}

}  // namespace

Descriptor NetworkGuard::create_socket(int family, int type) {
  Descriptor created(socket(family, type | SOCK_CLOEXEC, 0));
  struct stat status {};
  if (!created || fstat(created.get(), &status) != 0) return {};
  const bool is_stream = (type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC)) == SOCK_STREAM;
  protocols_[status.st_ino] = is_stream ? Protocol::kTcp : Protocol::kUdp;
  return created;
}

Response NetworkGuard::check_socket(const Syscall& call, bool has_host_network) {
  const int family = call.int_argument(0);
  const int type = call.int_argument(1);
  const int protocol = call.int_argument(2);
  // The C library lists the network interfaces through NETLINK_ROUTE.
  if (has_host_network || family == AF_UNIX ||
      (family == AF_NETLINK && protocol == NETLINK_ROUTE)) {
    return Response::Continue();
  }
  if (family != AF_INET && family != AF_INET6) return Response::Return(EAFNOSUPPORT);
  const int base_type = type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
  const bool is_tcp = base_type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP);
  const bool is_udp = base_type == SOCK_DGRAM && (protocol == 0 || protocol == IPPROTO_UDP);
  if (!is_tcp && !is_udp) return Response::Return(EPROTONOSUPPORT);
  Descriptor created = create_socket(family, type);
  if (created && setsockopt(created.get(), SOL_SOCKET, SO_BINDTODEVICE, "lo", sizeof "lo") != 0) {
    return Response::Return(errno);
  }
  return Response::ReturnDescriptor(std::move(created), (type & SOCK_CLOEXEC) != 0);
}

bool NetworkGuard::has_foreign_receiver(Protocol protocol, const InternetAddress& address) const {
  return std::ranges::any_of(FindReceivingSockets(protocol, address),
                             [&](ino_t inode) { return !is_own(inode); });
}

bool NetworkGuard::has_foreign_listener(int port) const {
  return has_foreign_receiver(Protocol::kTcp,
                              InternetAddress::FromIpv4({htonl(INADDR_LOOPBACK)}, port));
}

Response NetworkGuard::record_reuse_address(const Syscall& call) {
  if (call.int_argument(1) == SOL_SOCKET) reuse_address_sockets_.insert(GetSocketInode(call));
  return Response::Continue();
}

Response NetworkGuard::check_bind(const Syscall& call, bool has_host_network) {
  const SocketAddress address(call, call.argument(1), call.int_argument(2));
  if (const std::string path = address.get_unix_path(); !path.empty()) {
    Response response = files_.check_create(call.resolve(AT_FDCWD, path, Symlink::kNoFollow));
    return response.error == EEXIST ? Response::Return(EADDRINUSE) : std::move(response);
  }
  if (has_host_network) return Response::Continue();
  const ino_t inode = GetSocketInode(call);
  if (address.family() == AF_UNIX) {
    const std::string name = address.get_unix_name();
    if (!name.empty() && !has_own_abstract_socket(name) && !FindAbstractSockets(name).empty()) {
      limitations_.add_recoverable(
          "a program could not bind an abstract socket name that is in use on this machine");
    }
    abstract_sockets_.insert(inode);
  }
  const std::optional<InternetAddress> local = address.get_internet_address();
  const auto socket = protocols_.find(inode);
  if (!local || socket == protocols_.end()) return Response::Continue();
  // A thread that goes on to another port does not depend on the one that it was refused.
  if (const auto refused = refused_ports_by_thread_.extract(call.thread())) {
    limitations_.mark_recovered(DescribeOccupiedPort(refused.mapped()));
  }
  if (local->port == 0) return Response::Continue();
  // Without SO_REUSEADDR, a connection that an earlier scenario left in TIME_WAIT holds the port.
  const bool may_meet_time_wait = socket->second == Protocol::kTcp &&
                                  !reuse_address_sockets_.contains(inode) &&
                                  !bound_ports_.contains(local->port);
  // Refused here, since with SO_REUSEPORT the sandbox would get another server's clients.
  if (has_foreign_receiver(socket->second, *local) ||
      (may_meet_time_wait && address.is_tcp_port_occupied())) {
    limitations_.add_recoverable(DescribeOccupiedPort(local->port));
    refused_ports_by_thread_[call.thread()] = local->port;
    return Response::Return(EADDRINUSE);
  }
  bound_ports_.insert(local->port);
  return Response::Continue();
}

bool NetworkGuard::has_own_abstract_socket(const std::string& name) const {
  return std::ranges::any_of(FindAbstractSockets(name),
                             [&](ino_t inode) { return abstract_sockets_.contains(inode); });
}

Response NetworkGuard::check_internet_destination(const Syscall& call,
                                                  const InternetAddress& destination) {
  if (!destination.is_loopback() && !destination.is_wildcard()) {
    return Response::Return(ENETUNREACH);
  }
  const auto socket = protocols_.find(GetSocketInode(call));
  if (socket == protocols_.end()) return Response::Return(ECONNREFUSED);
  // getaddrinfo() connects to port 0 to sort addresses. Nothing can listen there.
  if (destination.port == 0) return Response::Continue();
  const std::vector<ino_t> receivers = FindReceivingSockets(socket->second, destination);
  const bool is_allowed =
      !receivers.empty() && std::ranges::all_of(receivers, [&](ino_t one) { return is_own(one); });
  return is_allowed ? Response::Continue() : Response::Return(ECONNREFUSED);
}

Response NetworkGuard::check_destination(const Syscall& call, std::uint64_t address,
                                         std::size_t size, bool has_host_network) {
  if (address == 0 || size == 0) return Response::Continue();
  const SocketAddress destination(call, address, size);
  if (const std::string path = destination.get_unix_path(); !path.empty()) {
    return files_.check_connect(call.resolve(AT_FDCWD, path, Symlink::kFollow));
  }
  if (has_host_network || destination.family() == AF_NETLINK) return Response::Continue();
  if (const auto internet = destination.get_internet_address()) {
    return check_internet_destination(call, *internet);
  }
  if (destination.family() == AF_UNIX) {
    return has_own_abstract_socket(destination.get_unix_name()) ? Response::Continue()
                                                                : Response::Return(ECONNREFUSED);
  }
  // To connect() AF_UNSPEC means "disconnect", but a UDP send takes it for AF_INET.
  return call.number() == SYS_connect ? Response::Continue() : Response::Return(EAFNOSUPPORT);
}

Response NetworkGuard::check_messages(const Syscall& call, std::size_t message_count,
                                      bool has_host_network) {
  for (std::size_t index = 0; index < std::min<std::size_t>(message_count, IOV_MAX); ++index) {
    msghdr message{};
    call.read_memory(call.argument(1) + index * sizeof(mmsghdr), &message, sizeof message);
    Response response = check_destination(call, reinterpret_cast<std::uintptr_t>(message.msg_name),
                                          message.msg_namelen, has_host_network);
    if (response.action != Response::Action::kContinue) return response;
  }
  return Response::Continue();
}

}  // namespace qa::keeper
