// The ways into a sandbox from outside.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <fmt/core.h>

#include "base/text.h"
#include "process/processes_state.h"

namespace qa {

int Processes::tcp_socket() {
  const Tier tier = state_->isolation.tier;
  if (tier == Tier::kLandlock ||
      (tier == Tier::kNamespaces && state_->network == Network::kLoopback)) {
    return state_->keeper->ask({{{"do", "socket"}}}).descriptors.at(0).release();
  }
  const int created = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (created < 0) ThrowErrno("cannot create a socket");
  return created;
}

bool Processes::is_foreign_port(int port) const {
  return state_->isolation.tier == Tier::kLandlock && !state_->used_host_network &&
         state_->keeper->ask({{{"do", "port"}, {"port", std::to_string(port)}}}).has("foreign");
}

int Processes::connect_unix(const std::filesystem::path& path) {
  const KeeperMessage opened =
      state_->keeper->ask({{{"do", "open"}, {"path", state_->sandbox.project() / path}}});
  if (opened.has("errno")) {
    errno = std::stoi(opened.get("errno"));
    return -1;
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format("/proc/self/fd/{}", opened.descriptors.at(0).get())
      .copy(address.sun_path, sizeof address.sun_path - 1);
  // Not blocking, since a frozen server's backlog may be full.
  Descriptor client(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!client) ThrowErrno("cannot create a socket");
  if (connect(client.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return -1;
  fcntl(client.get(), F_SETFL, 0);
  return client.release();
}

std::string Processes::shell_command() const {
  std::vector<std::string> words;
  if (state_->isolation.tier == Tier::kNamespaces) {
    words = {"nsenter", fmt::format("--target={}", state_->keeper->pid()),
             "--user",  "--preserve-credentials",
             "--mount", "--pid"};
    if (state_->network == Network::kLoopback) {
      words.push_back("--net=" + state_->keeper->network_file());
    }
  }
  words.insert(words.end(), {"env", "-i", "-C", state_->sandbox.project(), "TERM=xterm"});
  for (const auto& [name, value] : state_->sandbox.environment()) {
    if (!mock::IsSecretName(name)) words.push_back(fmt::format("{}={}", name, value));
  }
  words.emplace_back("/bin/bash");
  return ShellLine(words);
}

}  // namespace qa
