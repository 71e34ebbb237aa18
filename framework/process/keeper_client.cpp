#include "process/keeper_client.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <fmt/core.h>

#include "process/containment.h"
#include "process/pidfd.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// The keeper answers at once, unless something has stopped it.
constexpr Duration kKeeperPatience = std::chrono::seconds(30);

// With no variable, descriptor, signal setting or session of the caller's, so that Ctrl-C reaches
// only the test process. posix_spawn() copies no address space, and is safe among threads.
int SpawnKeeper(const fs::path& program, const Descriptor& channel) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, channel.get(), kKeeperChannel);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&settings, &all);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  std::string name = program;
  std::string protocol = kKeeperProtocol;
  const std::array<char*, 3> arguments = {name.data(), protocol.data()};
  const std::array<char*, 1> variables = {};
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, name.c_str(), &files, &settings, arguments.data(), variables.data());
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  if (error != 0) ThrowErrno("cannot run the keeper " + name);
  return pid;
}

// Returns our end and the keeper's.
std::pair<Descriptor, Descriptor> OpenChannel() {
  const timeval patience{std::chrono::ceil<std::chrono::seconds>(Scaled(kKeeperPatience)).count()};
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    ThrowErrno("cannot create a socket pair");
  }
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(ends[0], SOL_SOCKET, option, &patience, sizeof patience);
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

KeeperMessage StartRequest(Tier tier, const fs::path& root) {
  KeeperMessage start{{{"tier", ToString(tier)}, {"root", root}}};
  start.descriptors.push_back(OpenPidfd(getpid()));
  if (!start.descriptors.back()) ThrowErrno("cannot open a pidfd, which needs Linux 5.3");
  return start;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) ThrowErrno("cannot create a pipe");
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

KeeperClient::KeeperClient(Tier tier, const fs::path& root, const Containment& containment) {
  const KeeperMessage start = StartRequest(tier, root);
  auto [ours, theirs] = OpenChannel();
  channel_ = std::move(ours);
  const int launcher = SpawnKeeper(containment.keeper, Descriptor(theirs.release()));
  // The first process exits as soon as it has forked the real keeper.
  const auto reap_launcher = [launcher] { TEMP_FAILURE_RETRY(waitpid(launcher, nullptr, 0)); };
  KeeperMessage reply;
  try {
    reply = ask(start);
  } catch (const HarnessError& error) {
    if (waitpid(launcher, nullptr, WNOHANG) == 0 && kill(launcher, SIGKILL) == 0) reap_launcher();
    throw HarnessError(fmt::format("cannot set up the sandbox with {}: {}",
                                   containment.keeper.string(), error.what()));
  }
  reap_launcher();
  refusal_ = reply.get("refused");
  if (!refusal_.empty()) return;
  pidfd_ = std::move(reply.descriptors.at(0));
  pid_ = std::stoi(reply.get("pid"));
  if (reply.has("network")) {
    network_file_ = fmt::format("/proc/{}/fd/{}", pid_, reply.get("network"));
    terminal_device_ = fmt::format("/proc/{}/root/dev/pts/ptmx", pid_);
  }
}

KeeperClient::~KeeperClient() {
  if (!pidfd_) return;
  std::ignore = SendMessage(channel_.get(), {{{"do", "finish"}}});
  IsReadable(pidfd_.get(), kKeeperPatience);
}

KeeperMessage KeeperClient::ask(const KeeperMessage& request) {
  const std::scoped_lock lock(mutex_);
  std::optional<KeeperMessage> reply;
  if (SendMessage(channel_.get(), request)) reply = ReceiveMessage(channel_.get());
  if (!reply) {
    // A late reply must not pass for the next one.
    shutdown(channel_.get(), SHUT_RDWR);
    throw HarnessError("the keeper has ended, or does not answer");
  }
  if (reply->has("error")) throw HarnessError(reply->get("error"));
  return std::move(*reply);
}

bool KeeperClient::idle() { return ask({{{"do", "idle"}}}).has("idle"); }

Descriptor KeeperClient::when_idle() {
  Pipe pipe;
  KeeperMessage request{{{"do", "idle"}}};
  request.descriptors.push_back(std::move(pipe.writer));
  ask(request);
  return std::move(pipe.reader);
}

std::vector<std::string> KeeperClient::finish() { return ask({{{"do", "finish"}}}).all("removed"); }

}  // namespace qa
