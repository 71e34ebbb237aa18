#pragma once

#include <memory>
#include <string>
#include <vector>

#include "process/channel.h"
#include "process/keeper/launch.h"

namespace qa::keeper {

// The tier landlock: Landlock enforces the allow-list of files, and supervisor threads decide the
// system calls that seccomp suspends. docs/isolation.md has the design. Call it on one thread, on
// which all signals are blocked from the first launch() on.
class Confinement {
 public:
  // Drops the keeper's capabilities. Throws Refusal if this machine cannot provide the tier.
  // `sandbox` is empty for a probe.
  explicit Confinement(const std::string& sandbox);

  // Applies a "view" request of channel.h.
  void change_view(const KeeperMessage& request);
  // As Launch(), but confined to the current view.
  int launch(const Program& program, bool has_host_network);
  // An unbound TCP socket, to which the sandbox may connect once it listens.
  Descriptor create_tcp_socket();
  // Whether the sandbox could connect to the Unix socket at `path`. If not, errno says why.
  bool allows_connection(const std::string& path);
  bool has_foreign_listener(int port);
  void append_limitations(KeeperMessage& reply);
  // Removes what the sandbox created in shared directories, and returns the paths.
  std::vector<std::string> remove_shared_entries();

 private:
  struct Guards;
  class Domain;

  // The threads of a domain share these, and run until the keeper exits.
  std::shared_ptr<Guards> guards_;
  std::vector<std::shared_ptr<Domain>> domains_;
};

}  // namespace qa::keeper
