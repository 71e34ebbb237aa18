#include "wire/listening.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <mutex>
#include <random>
#include <semaphore>
#include <set>
#include <thread>

#include <fmt/core.h>

namespace qa {
namespace {

constexpr int kFirstLeasedPort = 20000;
constexpr int kLastLeasedPort = 32000;
constexpr int kPortAttempts = 100;
constexpr Duration kProbeInterval{25};

std::mutex allocated_ports_mutex;
std::set<int> allocated_ports;

// A new socket of the sandbox's network, if bind() or connect() succeeds on it.
Descriptor OnPort(decltype(&connect) operation, Processes& processes, int port) {
  Descriptor socket(processes.tcp_socket());
  // A server that never accepts must not hold up connect().
  const timeval patience{.tv_sec = 1};
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  // A closed connection in TIME_WAIT does not occupy its port.
  const int enabled = 1;
  setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (operation(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return {};
  return socket;
}

// listen() raises no event that another process can wait for, so this wakes the wait regularly.
class Ticker {
 public:
  explicit Ticker(Waiter& waiter)
      : thread_([this, &waiter] {
          while (!done_.try_acquire_for(kProbeInterval)) waiter.notify();
        }) {}
  ~Ticker() { done_.release(); }

 private:
  std::binary_semaphore done_{0};
  std::jthread thread_;
};

LeasedPort AcquirePortLease(int number, Waiter& waiter) {
  return {number, std::make_unique<Lease>(fmt::format("port:{}", number), waiter)};
}

}  // namespace

LeasedPort LeasePort(int number, Processes& processes) {
  LeasedPort port = AcquirePortLease(number, processes.waiter());
  if (!OnPort(&bind, processes, number) && errno == EADDRINUSE) {
    throw HarnessError(fmt::format(
        "port {} is already in use; stop the program that listens on it, or choose another port",
        number));
  }
  return port;
}

LeasedPort LeaseFreePort(Processes& processes) {
  std::random_device random;
  for (int attempt = 0; attempt < kPortAttempts; ++attempt) {
    const int number = std::uniform_int_distribution(kFirstLeasedPort, kLastLeasedPort)(random);
    LeasedPort port = AcquirePortLease(number, processes.waiter());
    if (!OnPort(&bind, processes, number)) continue;
    RecordAllocatedPort(number);
    return port;
  }
  throw HarnessError("found no free port");
}

void RecordAllocatedPort(int port) {
  const std::scoped_lock lock(allocated_ports_mutex);
  allocated_ports.insert(port);
}

bool IsAllocatedPort(int port) {
  const std::scoped_lock lock(allocated_ports_mutex);
  return allocated_ports.contains(port);
}

Descriptor ConnectToPort(Processes& processes, int port) {
  return processes.is_foreign_port(port) ? Descriptor() : OnPort(&connect, processes, port);
}

void WaitUntilListening(Processes& processes, const Endpoint& endpoint, const Process& server) {
  const auto accepts = [&] {
    return static_cast<bool>(endpoint.socket.empty()
                                 ? ConnectToPort(processes, endpoint.port)
                                 : Descriptor(processes.connect_unix(endpoint.socket)));
  };
  const std::string address =
      endpoint.socket.empty() ? fmt::format("port {}", endpoint.port) : endpoint.socket.string();
  const Ticker ticker(processes.waiter());
  processes.waiter().until({.what = fmt::format("{} to listen on {}", server.name(), address),
                            .ready = accepts,
                            .last_seen = [&] { return server.describe(); },
                            .hopeless = [&] { return server.exit() ? server.describe() : ""; }});
}

}  // namespace qa
