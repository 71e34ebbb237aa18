#include "process/keeper/server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "process/channel.h"
#include "process/keeper/children.h"
#include "process/keeper/launch.h"
#include "process/keeper/namespaces.h"
#include "process/pidfd.h"

namespace qa::keeper {
namespace {

// A dying process closes its descriptors before it counts as ended.
constexpr std::chrono::seconds kTimeToDie(2);

Descriptor TakeOverSignals() {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  Descriptor source(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!source) ThrowErrno("cannot create a signalfd");
  return source;
}

KeeperMessage Carrying(Descriptor descriptor) {
  KeeperMessage reply;
  reply.descriptors.push_back(std::move(descriptor));
  return reply;
}

class Server {
 public:
  explicit Server(Setup setup) : setup_(std::move(setup)) {}

  Ending run() {
    KeeperMessage started = introduce(getpid());
    if (setup_.network) started.fields.emplace("network", std::to_string(setup_.network.get()));
    bool serving = SendMessage(kKeeperChannel, started);
    while (serving) serving = step();
    children_.kill_all();
    KeeperMessage finished;
    for (const std::string& path : remove_outside_entries())
      finished.fields.emplace("removed", path);
    if (asked_to_finish_ && SendMessage(kKeeperChannel, finished)) return Ending::kOwnerLives;
    close(kKeeperChannel);
    return IsReadable(setup_.owner.get(), kTimeToDie) ? Ending::kOwnerDied : Ending::kOwnerLives;
  }

 private:
  // The tier landlock knows which entries the sandbox created, and the tier reaper has to infer it.
  std::vector<std::string> remove_outside_entries() {
    if (!setup_.outside) return {};
    std::vector<std::string> removed = setup_.confinement
                                           ? setup_.confinement->remove_shared_entries()
                                           : setup_.outside->remove_linked_entries();
    for (std::string& directory : setup_.outside->remove_empty_directories()) {
      removed.push_back(std::move(directory));
    }
    return removed;
  }

  // False when it is time to finish.
  bool step() {
    std::array<pollfd, 3> sources = {
        {{kKeeperChannel, POLLIN}, {setup_.owner.get(), POLLIN}, {signals_.get(), POLLIN}}};
    const auto& [channel, owner, signals] = sources;
    poll(sources.data(), sources.size(), -1);
    if (owner.revents != 0 || (signals.revents != 0 && was_terminated())) return false;
    if (!children_.reap()) idle_pipe_ = {};
    if (channel.revents == 0) return true;
    std::optional<KeeperMessage> request = ReceiveMessage(kKeeperChannel);
    if (!request) return false;
    asked_to_finish_ = request->get("do") == "finish";
    return !asked_to_finish_ && SendMessage(kKeeperChannel, answer(*request));
  }

  // Like any pid 1, that of a sandbox ignores its own processes; others have no pid here.
  bool was_terminated() const {
    for (signalfd_siginfo signal{}; read(signals_.get(), &signal, sizeof signal) > 0;) {
      if (signal.ssi_signo == SIGTERM && (getpid() != 1 || signal.ssi_pid == 0)) return true;
    }
    return false;
  }

  KeeperMessage answer(KeeperMessage& request) try {
    const std::string verb = request.get("do");
    if (verb == "spawn") return spawn(request);
    if (verb == "view") return change_view(request);
    if (verb == "socket") return Carrying(create_tcp_socket());
    if (verb == "open") return open_path(request.get("path"));
    if (verb == "idle") return idle(request);
    if (verb == "port") return check_port(std::stoi(request.get("port")));
    if (verb == "limitations") return list_limitations();
    if (verb != "freeze") return {{{"error", request.get("error")}}};
    Children::freeze();
    return {};
  } catch (const std::exception& error) {
    return {{{"error", error.what()}}};
  }

  KeeperMessage spawn(KeeperMessage& request) {
    std::vector<Descriptor>& given = request.descriptors;
    const bool has_host_network = request.get("network") == "host";
    const Program program{.arguments = request.all("argument"),
                          .variables = request.all("variable"),
                          .directory = request.get("directory"),
                          .streams = {given.at(0).get(), given.at(1).get(), given.at(2).get()},
                          .network = has_host_network ? -1 : setup_.network.get(),
                          .terminal = request.has("terminal")};
    const int pid = setup_.confinement ? setup_.confinement->launch(program, has_host_network)
                                       : Launch(program);
    children_.report_exit(pid, std::move(given.at(3)));
    return introduce(pid);
  }

  KeeperMessage change_view(const KeeperMessage& request) {
    if (setup_.mounts) setup_.mounts->change(request);
    if (setup_.confinement) setup_.confinement->change_view(request);
    if (setup_.outside) setup_.outside->add(request.all("outside"));
    return {};
  }

  Descriptor create_tcp_socket() {
    return setup_.confinement ? setup_.confinement->create_tcp_socket()
                              : TcpSocketOn(setup_.network);
  }

  KeeperMessage check_port(int port) {
    if (setup_.confinement && setup_.confinement->has_foreign_listener(port))
      return {{{"foreign", ""}}};
    return {};
  }

  KeeperMessage list_limitations() {
    KeeperMessage reply;
    if (setup_.confinement) setup_.confinement->append_limitations(reply);
    return reply;
  }

  KeeperMessage open_path(const std::string& path) {
    if (!setup_.confinement || setup_.confinement->allows_connection(path)) {
      Descriptor opened(open(path.c_str(), O_PATH | O_CLOEXEC));
      if (opened) return Carrying(std::move(opened));
    }
    return {{{"errno", std::to_string(errno)}}};
  }

  KeeperMessage idle(KeeperMessage& request) {
    if (!children_.reap()) return {{{"idle", ""}}};
    if (!request.descriptors.empty()) idle_pipe_ = std::move(request.descriptors.front());
    return {};
  }

  // A pidfd and the outer pid of the keeper or of an unreaped child.
  KeeperMessage introduce(int pid) const {
    Descriptor pidfd = OpenPidfd(pid);
    if (!pidfd) ThrowErrno("cannot open a pidfd");
    const std::string info = ReadFile("/proc/self/fd/" + std::to_string(setup_.outer_proc.get()) +
                                      "/self/fdinfo/" + std::to_string(pidfd.get()));
    constexpr std::string_view kLabel = "\nPid:";
    const int outer = std::stoi(info.substr(info.find(kLabel) + kLabel.size()));
    KeeperMessage reply = Carrying(std::move(pidfd));
    reply.fields.emplace("pid", std::to_string(outer));
    return reply;
  }

  Setup setup_;
  const Descriptor signals_ = TakeOverSignals();
  Children children_;
  Descriptor idle_pipe_;
  bool asked_to_finish_ = false;
};

}  // namespace

Ending Serve(Setup setup) {
  fcntl(kKeeperChannel, F_SETFD, FD_CLOEXEC);
  return Server(std::move(setup)).run();
}

}  // namespace qa::keeper
