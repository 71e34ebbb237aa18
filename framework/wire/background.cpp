#include "wire/background.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <climits>

namespace qa {

Background::Background() : stop_(eventfd(0, EFD_CLOEXEC)) {
  if (!stop_) ThrowErrno("cannot create an eventfd");
}

Background::~Background() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  eventfd_write(stop_.get(), 1);
  threads_.clear();
}

void Background::start(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (stopping_) return;
  threads_.emplace_back([this, work = std::move(work)]() mutable {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    try {
      std::exchange(work, {})();  // What it holds is closed as soon as it ends.
    } catch (const std::exception& error) {
      const std::scoped_lock noting(mutex_);
      if (fault_.empty()) fault_ = error.what();
    }
  });
}

bool Background::await(int descriptor, short events, int until) const {
  std::array<pollfd, 3> sources = {{{descriptor, events}, {stop_.get(), POLLIN}, {until, POLLIN}}};
  TEMP_FAILURE_RETRY(poll(sources.data(), sources.size(), -1));
  return sources[0].revents != 0 && sources[1].revents == 0;
}

bool Background::await_readable(int descriptor) const { return await(descriptor, POLLIN); }

// A pipe that is ready takes PIPE_BUF bytes without blocking.
bool Background::write(int descriptor, std::string_view bytes) const {
  while (!bytes.empty() && await(descriptor, POLLOUT)) {
    const ssize_t done =
        ::write(descriptor, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
    if (done < 0 && errno != EAGAIN && errno != EINTR) return false;
    if (done > 0) bytes.remove_prefix(static_cast<std::size_t>(done));
  }
  return bytes.empty();
}

void Background::read_all(int descriptor, const std::function<bool(std::string_view)>& take,
                          int until) const {
  std::array<char, std::size_t{64} << 10> buffer{};
  while (await(descriptor, POLLIN, until)) {
    const ssize_t size = read(descriptor, buffer.data(), buffer.size());
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (size <= 0 || !take({buffer.data(), static_cast<std::size_t>(size)})) return;
  }
}

std::string Background::fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_;
}

}  // namespace qa
