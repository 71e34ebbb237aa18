#include "ui/ui.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <csignal>

#include <fmt/core.h>

#include "ui/page_server.h"

namespace qa::ui {
namespace {

// Open until the process ends, since a signal can come at any time.
int wake_descriptor = -1;
std::atomic<int> ending_signals = 0;

void Wake() { eventfd_write(wake_descriptor, 1); }

// With handlers, and not a mask, which children would inherit.
void CatchEndingSignals() {
  struct sigaction action = {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) {
    ++ending_signals;
    Wake();
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaction(number, &action, nullptr);
}

void Sleep(const Awaited& awaited) {
  std::vector<pollfd> sources = {{wake_descriptor, POLLIN}};
  for (const int descriptor : awaited.descriptors) sources.push_back({descriptor, POLLIN});
  const Duration left =
      awaited.time
          ? std::max(std::chrono::ceil<Duration>(*awaited.time - Clock::now()), Duration(0))
          : Duration(-1);
  poll(sources.data(), sources.size(), static_cast<int>(left.count()));
  eventfd_t ignored = 0;
  eventfd_read(wake_descriptor, &ignored);
}

}  // namespace

void ServePage(const UiOptions& options) {
  wake_descriptor = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
  if (wake_descriptor < 0) ThrowErrno("cannot create an eventfd");
  Session session(options);
  CatchEndingSignals();
  PageServer server(session, options.port, Wake);
  fmt::print("{{\"url\": \"{}\"}}\n", server.url());
  std::fflush(stdout);
  for (int heeded = 0;;) {
    const int signals = ending_signals;
    const Awaited awaited = server.advance([&] {
      for (; heeded < signals; ++heeded) session.close();
    });
    if (signals > 0 && !awaited.busy) return;
    Sleep(awaited);
  }
}

}  // namespace qa::ui
