#include "process/keeper/landlock/socket_table.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "base/files.h"

namespace qa::keeper {
namespace {

bool IsIpv4(const in6_addr& host) { return IN6_IS_ADDR_V4MAPPED(&host); }

// The table prints each 32-bit word of the address as a hexadecimal number.
InternetAddress ParseTableAddress(const char* digits, int port) {
  InternetAddress address{.port = port};
  auto* words = address.host.s6_addr32;
  const int word_count =
      std::sscanf(digits, "%8x%8x%8x%8x", &words[0], &words[1], &words[2], &words[3]);
  return word_count == 1 ? InternetAddress::FromIpv4({words[0]}, port) : address;
}

bool CanReceive(const InternetAddress& local, const InternetAddress& destination) {
  if (local.port != destination.port) return false;
  if (local.is_wildcard()) return !IsIpv4(local.host) || IsIpv4(destination.host);
  if (destination.is_wildcard()) return IsIpv4(local.host) == IsIpv4(destination.host);
  return IN6_ARE_ADDR_EQUAL(&local.host, &destination.host);
}

struct BoundSocket {
  InternetAddress address;
  ino_t inode = 0;
};

// Reading /proc/net/tcp would scan the table of all connections, which takes milliseconds.
void AppendTcpListeners(std::uint8_t family, std::vector<BoundSocket>& sockets) {
  const struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{
      {sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP},
      {.sdiag_family = family, .sdiag_protocol = IPPROTO_TCP, .idiag_states = 1U << TCP_LISTEN}};
  const Descriptor netlink(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (!netlink || send(netlink.get(), &request, sizeof request, 0) < 0)
    ThrowErrno("cannot list TCP sockets");
  alignas(nlmsghdr) std::array<char, 8192> buffer;
  while (true) {
    ssize_t size = recv(netlink.get(), buffer.data(), buffer.size(), 0);
    if (size < 0) ThrowErrno("cannot list TCP sockets");
    for (auto* message = reinterpret_cast<nlmsghdr*>(buffer.data()); NLMSG_OK(message, size);
         message = NLMSG_NEXT(message, size)) {
      if (message->nlmsg_type != SOCK_DIAG_BY_FAMILY) {
        // Both NLMSG_DONE and NLMSG_ERROR start with a negated errno.
        errno = -*static_cast<int*>(NLMSG_DATA(message));
        if (errno != 0) ThrowErrno("cannot list TCP sockets");
        return;
      }
      const auto& listener = *static_cast<inet_diag_msg*>(NLMSG_DATA(message));
      auto address =
          InternetAddress::FromIpv4({listener.id.idiag_src[0]}, ntohs(listener.id.idiag_sport));
      if (family == AF_INET6)
        std::memcpy(&address.host, listener.id.idiag_src, sizeof address.host);
      sockets.push_back({address, listener.idiag_inode});
    }
  }
}

void AppendUdpSockets(int family, std::vector<BoundSocket>& sockets) {
  std::ifstream table(family == AF_INET ? "/proc/net/udp" : "/proc/net/udp6");
  for (std::string row; getline(table, row);) {
    std::array<char, 33> host{};
    unsigned port = 0;
    unsigned long inode = 0;
    if (std::sscanf(row.c_str(), "%*d: %32[0-9A-F]:%x %*s %*s %*s %*s %*s %*s %*s %lu", host.data(),
                    &port, &inode) == 3) {
      sockets.push_back({ParseTableAddress(host.data(), static_cast<int>(port)), inode});
    }
  }
}

}  // namespace

InternetAddress InternetAddress::FromIpv4(in_addr address, int port) {
  InternetAddress mapped{.port = port};
  mapped.host.s6_addr32[2] = htonl(0xffff);
  mapped.host.s6_addr32[3] = address.s_addr;
  return mapped;
}

bool InternetAddress::is_loopback() const {
  return IsIpv4(host) ? host.s6_addr[12] == IN_LOOPBACKNET : IN6_IS_ADDR_LOOPBACK(&host);
}

bool InternetAddress::is_wildcard() const {
  return IsIpv4(host) ? host.s6_addr32[3] == INADDR_ANY : IN6_IS_ADDR_UNSPECIFIED(&host);
}

std::vector<ino_t> FindReceivingSockets(Protocol protocol, const InternetAddress& destination) {
  std::vector<BoundSocket> sockets;
  for (const std::uint8_t family : {AF_INET, AF_INET6}) {
    protocol == Protocol::kTcp ? AppendTcpListeners(family, sockets)
                               : AppendUdpSockets(family, sockets);
  }
  std::vector<ino_t> inodes;
  for (const BoundSocket& socket : sockets) {
    if (CanReceive(socket.address, destination)) inodes.push_back(socket.inode);
  }
  return inodes;
}

std::vector<ino_t> FindAbstractSockets(std::string name) {
  std::ranges::replace(name, '\0', '@');
  std::vector<ino_t> inodes;
  std::ifstream table("/proc/net/unix");
  for (std::string row; getline(table, row);) {
    unsigned long inode = 0;
    int name_offset = 0;
    if (std::sscanf(row.c_str(), "%*s %*s %*s %*s %*s %*s %lu %n", &inode, &name_offset) == 1 &&
        row.compare(name_offset, std::string::npos, name) == 0) {
      inodes.push_back(inode);
    }
  }
  return inodes;
}

}  // namespace qa::keeper
