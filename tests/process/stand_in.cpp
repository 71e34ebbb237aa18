// Behaves, or misbehaves, as an agent might. The first argument picks how.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "base/files.h"
#include "process/containment.h"

namespace {

using Arguments = std::vector<std::string>;

// Should containment fail, a stand-in still ends by itself.
constexpr std::chrono::seconds kLongestLife(100);

[[noreturn]] void Linger() {
  alarm(kLongestLife.count());
  while (true) pause();
}

// Returns in a grandchild with a session of its own that ignores TERM. The first process exits once
// the returned descriptor has been closed.
int Detach() {
  std::array<int, 2> ready{};
  if (pipe(ready.data()) != 0) _exit(1);
  if (fork() != 0) {
    close(ready[1]);
    wait(nullptr);
    char ignored = 0;
    _exit(static_cast<int>(read(ready[0], &ignored, 1)));
  }
  setsid();
  if (fork() != 0) _exit(0);
  signal(SIGTERM, SIG_IGN);
  return ready[1];
}

int Escape(const Arguments& arguments) {
  const std::string ready = std::to_string(Detach());
  std::cout << getpid() << std::endl;
  clearenv();
  return execl("/proc/self/exe", "escapee", "linger", arguments.at(0).c_str(), ready.c_str(),
               nullptr);
}

int LingerOnceReady(const Arguments& arguments) {
  close(std::stoi(arguments.at(1)));
  Linger();
}

// Has a new pid and a new session every 2 ms, and keeps its stdout.
int Hop(const Arguments&) {
  close(Detach());
  for (const auto end = qa::Clock::now() + kLongestLife; qa::Clock::now() < end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (fork() > 0) _exit(0);
    setsid();
  }
  return 0;
}

// Three threads, five descriptors and a zombie.
int Hoard(const Arguments&) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  siginfo_t ignored{};
  waitid(P_PID, child, &ignored, WEXITED | WNOWAIT);
  for (int i = 0; i < 2; ++i) {
    open("/dev/null", O_RDONLY);
    std::thread(Linger).detach();
  }
  std::cout << "ready" << std::endl;
  Linger();
}

template <typename Address>
int Greet(int family, Address address) {
  const int listener = socket(family, SOCK_STREAM, 0);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener, generic, size) != 0 || listen(listener, 1) != 0) return 1;
  if constexpr (std::is_same_v<Address, sockaddr_in>) {
    getsockname(listener, generic, &size);
    std::cout << ntohs(address.sin_port) << ' ';
  }
  std::cout << "ready" << std::endl;
  return qa::WriteAll(accept(listener, nullptr, nullptr), "hello") ? 0 : 1;
}

int GreetOnTcp(const Arguments&) {
  return Greet(AF_INET, sockaddr_in{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}});
}

int GreetOnUnix(const Arguments& arguments) {
  sockaddr_un address{.sun_family = AF_UNIX};
  arguments.at(0).copy(address.sun_path, sizeof address.sun_path - 1);
  return Greet(AF_UNIX, address);
}

// A test process: runs a script in a sandbox, prints the root and waits to be killed.
int Own(const Arguments& arguments) {
  qa::Timeline timeline(".");
  qa::Waiter waiter(timeline, kLongestLife);
  qa::Sandbox sandbox(qa::Sandbox::Keep::kIfAsked);
  qa::Processes processes(sandbox, waiter,
                          {.keeper = arguments.at(0),
                           .programs = {std::filesystem::read_symlink("/proc/self/exe")},
                           .outside_paths = {arguments.at(1)}});
  if (!processes.run({.arguments = {"sh", "-ec", arguments.at(2)}}).exit()->succeeded()) return 1;
  std::cout << sandbox.root().string() << " ready" << std::endl;
  Linger();
}

int PrintIsolation(const Arguments& arguments) {
  const qa::Isolation isolation = qa::ChooseIsolation(arguments.at(0));
  std::cout << ToString(isolation.tier) << ": " << isolation.why;
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, int (*)(const Arguments&)> behaviours = {
      {"escape", Escape}, {"linger", LingerOnceReady},  {"hop", Hop},
      {"hoard", Hoard},   {"tcp", GreetOnTcp},          {"unix", GreetOnUnix},
      {"own", Own},       {"isolation", PrintIsolation}};
  return argc < 2 ? 2 : behaviours.at(argv[1])({argv + 2, argv + argc});
}
