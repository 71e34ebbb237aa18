// The sockets of the machine that could receive a connection or a datagram.
#pragma once

#include <netinet/in.h>
#include <sys/types.h>

#include <string>
#include <vector>

namespace qa::keeper {

enum class Protocol { kTcp, kUdp };

struct InternetAddress {
  // An IPv4 address is mapped into IPv6.
  static InternetAddress FromIpv4(in_addr address, int port);

  bool is_loopback() const;
  bool is_wildcard() const;

  in6_addr host{};
  int port = 0;
};

// These return inode numbers. The first throws HarnessError if the kernel lacks sock_diag for TCP.
std::vector<ino_t> FindReceivingSockets(Protocol protocol, const InternetAddress& destination);
// `name` is the whole of sun_path, with its leading NUL.
std::vector<ino_t> FindAbstractSockets(std::string name);

}  // namespace qa::keeper
