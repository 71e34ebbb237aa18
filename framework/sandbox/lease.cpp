#include "sandbox/lease.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <fmt/core.h>

#include "base/digest.h"

namespace qa {
namespace {

class LockName {
 public:
  explicit LockName(const std::string& resource) {
    const std::string name = "qa-lanes/lease/" + Sha256(resource);
    size_ += name.copy(address_.sun_path + 1, sizeof address_.sun_path - 1);
  }

  // Empty if someone else holds the lock.
  Descriptor take() const {
    Descriptor lock = new_socket();
    if (bind(lock.get(), address(), size_) == 0 && listen(lock.get(), SOMAXCONN) == 0) return lock;
    if (errno != EADDRINUSE) ThrowErrno("cannot take a lease");
    return {};
  }

  // The holder never accepts this connection, so it hangs up just when the lock is released.
  Descriptor queue() const {
    Descriptor place = new_socket();
    return connect(place.get(), address(), size_) == 0 ? std::move(place) : Descriptor();
  }

 private:
  static Descriptor new_socket() {
    Descriptor created(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!created) ThrowErrno("cannot create a socket for a lease");
    return created;
  }

  const sockaddr* address() const { return reinterpret_cast<const sockaddr*>(&address_); }

  sockaddr_un address_{.sun_family = AF_UNIX};
  socklen_t size_ = offsetof(sockaddr_un, sun_path) + 1;
};

std::string Holder(const Descriptor& place) {
  ucred holder{};
  socklen_t size = sizeof holder;
  if (getsockopt(place.get(), SOL_SOCKET, SO_PEERCRED, &holder, &size) != 0) return "it is held";
  return fmt::format("process {} of user {} holds it", holder.pid, holder.uid);
}

void AwaitRelease(const Descriptor& place, const std::string& resource, Waiter& waiter) {
  const auto released = [&] {
    char byte = 0;
    return recv(place.get(), &byte, 1, 0) >= 0 || errno != EAGAIN;
  };
  waiter.until({.what = "the lease on " + resource,
                .ready = released,
                .last_seen = [&] { return Holder(place); },
                .descriptors = {place.get()},
                .timeout = std::chrono::days(365)});
}

}  // namespace

Lease::Lease(const std::string& resource, Waiter& waiter)
    : resource_(resource), timeline_(waiter.timeline()) {
  const LockName name(resource);
  while (!(lock_ = name.take())) {
    Descriptor place;
    // Neither works in the instant between a rival's bind and its listen, so try again at once.
    const auto taken_or_queued = [&] {
      waiter.notify();
      return (place = name.queue()) || (lock_ = name.take());
    };
    waiter.until({.what = "a place in the queue for " + resource, .ready = taken_or_queued});
    if (lock_) break;
    AwaitRelease(place, resource, waiter);
  }
  timeline_.record({"scenario", "lease", "acquired " + resource_});
}

Lease::~Lease() { timeline_.record({"scenario", "lease", "released " + resource_}); }

}  // namespace qa
