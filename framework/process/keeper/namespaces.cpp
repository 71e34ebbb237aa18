#include "process/keeper/namespaces.h"

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <string>
#include <system_error>

namespace qa::keeper {
namespace {

// Root would get its capabilities back with each exec.
constexpr unsigned kStandInForRoot = 1000;

std::string IdMap(unsigned id) {
  return std::to_string(id == 0 ? kStandInForRoot : id) + " " + std::to_string(id) + " 1";
}

bool WriteSetting(const char* file, const std::string& value) {
  const Descriptor out(open(file, O_WRONLY | O_CLOEXEC));
  return out && WriteAll(out.get(), value);
}

// A network namespace belongs to a thread, so only a throwaway one ever enters it.
template <typename Action>
Descriptor OnOwnThread(Action action) {
  return std::async(std::launch::async, action).get();
}

}  // namespace

void Require(bool worked, const char* step) {
  if (worked) return;
  const std::string cause = std::generic_category().message(errno);
  throw Refusal(std::string("cannot ") + step + ": " + cause);
}

void EnterNamespaces() {
  const std::string users = IdMap(geteuid());
  const std::string groups = IdMap(getegid());
  Require(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID) == 0, "create a user namespace");
  Require(WriteSetting("/proc/self/setgroups", "deny") &&
              WriteSetting("/proc/self/uid_map", users) &&
              WriteSetting("/proc/self/gid_map", groups),
          "map the user into its namespace");
}

Descriptor CreateNetwork() {
  return OnOwnThread([] {
    Require(unshare(CLONE_NEWNET) == 0, "create a network namespace");
    const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    ifreq loopback{};
    std::string("lo").copy(loopback.ifr_name, IFNAMSIZ);
    loopback.ifr_flags = IFF_UP;
    Require(any && ioctl(any.get(), SIOCSIFFLAGS, &loopback) == 0, "bring up the loopback");
    Descriptor network(open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC));
    Require(static_cast<bool>(network), "open the network namespace");
    return network;
  });
}

Descriptor TcpSocketOn(const Descriptor& network) {
  return OnOwnThread([&] {
    if (setns(network.get(), CLONE_NEWNET) != 0) ThrowErrno("cannot join the sandbox's network");
    Descriptor created(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (!created) ThrowErrno("cannot create a socket");
    return created;
  });
}

}  // namespace qa::keeper
