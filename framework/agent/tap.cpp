#include "agent/tap.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>

#include <fmt/core.h>

#include "base/random.h"
#include "process/channel.h"
#include "process/pidfd.h"
#include "target/description.h"

namespace qa {
namespace {

Descriptor ListenAt(const std::filesystem::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    ThrowErrno("cannot listen at " + path.string());
  }
  return listener;
}

// Its reading end is `from`.
TappedLaunch::Stream NewPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) ThrowErrno("cannot create a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// Null if the tap has gone meanwhile.
std::shared_ptr<TappedLaunch> Launch(Descriptor channel, KeeperMessage order) {
  std::optional<KeeperMessage> agents = ReceiveMessage(channel.get());
  if (!agents || agents->descriptors.size() != 3) return nullptr;
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(channel.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  auto launch = std::make_shared<TappedLaunch>(
      TappedLaunch{peer.pid, OpenPidfd(peer.pid), NewPipe(), NewPipe(), NewPipe()});
  order.descriptors.push_back(std::exchange(launch->in.from, std::move(agents->descriptors[0])));
  order.descriptors.push_back(std::exchange(launch->out.to, std::move(agents->descriptors[1])));
  order.descriptors.push_back(std::exchange(launch->err.to, std::move(agents->descriptors[2])));
  if (!launch->pidfd || !SendMessage(channel.get(), order)) return nullptr;
  launch->reports = std::move(channel);
  return launch;
}

}  // namespace

std::vector<std::string> OpenTap(const Agent& agent, const UsersProgram& program, TapStays stays,
                                 Background& background, OnLaunch on_launch) {
  const std::filesystem::path& tap = agent.target().description().tap;
  agent.processes().show(tap);
  const std::filesystem::path socket = agent.sandbox().root() / ("tap-" + RandomHex(6));
  std::multimap<std::string, std::string> order;
  for (const std::string& word : program.command) order.emplace("argument", word);
  for (const auto& [name, value] : program.environment)
    order.emplace("variable", fmt::format("{}={}", name, value));
  if (!program.directory.empty()) order.emplace("directory", program.directory);
  if (stays == TapStays::kAsParent) order.emplace("stay", "");
  background.start([listener = std::make_shared<Descriptor>(ListenAt(socket)), order, &background,
                    on_launch = std::move(on_launch)] {
    while (background.await_readable(listener->get())) {
      const auto channel =
          std::make_shared<Descriptor>(accept4(listener->get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (!*channel) ThrowErrno("cannot accept qa-tap");
      background.start([=, &background] {
        if (!background.await_readable(channel->get())) return;
        if (const auto launch = Launch(std::move(*channel), {order})) on_launch(launch);
      });
    }
  });
  return {tap, socket};
}

}  // namespace qa
