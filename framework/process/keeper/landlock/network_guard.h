#pragma once

#include <sys/types.h>

#include <map>
#include <set>

#include "process/keeper/landlock/file_guard.h"
#include "process/keeper/landlock/socket_table.h"
#include "process/keeper/landlock/syscall.h"

namespace qa::keeper {

// Lets a process connect and send only to sockets of its own scenario. The supervisor creates each
// Internet socket itself and binds it to the loopback device, so no packet enters or leaves the
// machine. `has_host_network` lifts all of this except the check of a Unix socket's path.
class NetworkGuard {
 public:
  NetworkGuard(FileGuard& files, Limitations& limitations)
      : files_(files), limitations_(limitations) {}

  // A socket that counts as the scenario's. Empty, with errno set, if it cannot be created.
  Descriptor create_socket(int family, int type);

  // Whether a TCP server that is not the scenario's listens on this port of 127.0.0.1.
  bool has_foreign_listener(int port) const;

  Response check_socket(const Syscall& call, bool has_host_network);
  Response record_reuse_address(const Syscall& call);
  Response check_bind(const Syscall& call, bool has_host_network);
  // The destination of connect() or sendto(), which has `size` bytes at `address`.
  Response check_destination(const Syscall& call, std::uint64_t address, std::size_t size,
                             bool has_host_network);
  // The destinations of sendmsg() or sendmmsg().
  Response check_messages(const Syscall& call, std::size_t message_count, bool has_host_network);

 private:
  Response check_internet_destination(const Syscall& call, const InternetAddress& destination);
  bool has_own_abstract_socket(const std::string& name) const;
  bool has_foreign_receiver(Protocol protocol, const InternetAddress& address) const;
  bool is_own(ino_t inode) const { return protocols_.contains(inode); }

  FileGuard& files_;
  Limitations& limitations_;
  std::map<ino_t, Protocol> protocols_;  // Of the scenario's Internet sockets.
  std::set<ino_t> abstract_sockets_;
  std::set<ino_t> reuse_address_sockets_;
  std::set<int> bound_ports_;
  std::map<int, int> refused_ports_by_thread_;
};

}  // namespace qa::keeper
