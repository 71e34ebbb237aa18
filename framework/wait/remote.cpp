#include "wait/remote.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>

#include "qa/json_pattern.h"
#include "wait/held_time.h"

namespace qa {

std::shared_ptr<Remote> Remote::Of(Waiter& waiter) {
  static std::weak_ptr<Remote> current;
  if (auto remote = current.lock()) return remote;
  const std::filesystem::path fifo = waiter.timeline().folder().parent_path() / kOrdersFifo;
  Descriptor orders(open(fifo.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!orders) return nullptr;
  unlink(fifo.c_str());
  auto remote = std::make_shared<Remote>(waiter, std::move(orders));
  current = remote;
  return remote;
}

std::shared_ptr<void> Remote::OfferChat(Waiter& waiter, std::function<void(const Json&)> post) {
  const std::shared_ptr<Remote> remote = Of(waiter);
  if (!remote) return nullptr;
  const std::scoped_lock lock(remote->mutex_);
  remote->post_ = std::move(post);
  waiter.timeline().record({"chat:page", "open", "the chat takes messages from the live page"});
  return {remote.get(), [remote](void*) {
            const std::scoped_lock leaving(remote->mutex_);
            remote->post_ = nullptr;
          }};
}

Remote::Remote(Waiter& waiter, Descriptor orders)
    : waiter_(waiter), orders_(std::move(orders)), ending_(eventfd(0, EFD_CLOEXEC)) {
  if (!ending_) ThrowErrno("cannot create an eventfd");
  waiter.guard_with([stopped = stopped_]() -> std::optional<Finding> {
    if (!*stopped) return std::nullopt;
    return Finding{Outcome::kUntested, Layer::kHarness, "it was stopped from the live page"};
  });
  // The first orders are in force before the scenario goes on.
  if (!take_orders()) return;
  reader_ = std::thread([this] {
    std::array<pollfd, 2> sources = {{{ending_.get(), POLLIN}, {orders_.get(), POLLIN}}};
    while (sources[0].revents == 0 && take_orders()) poll(sources.data(), sources.size(), -1);
  });
}

Remote::~Remote() {
  eventfd_write(ending_.get(), 1);
  if (reader_.joinable()) reader_.join();
}

bool Remote::take_orders() {
  std::array<char, 4096> buffer{};
  ssize_t size = 0;
  while ((size = read(orders_.get(), buffer.data(), buffer.size())) > 0)
    unfinished_line_.append(buffer.data(), static_cast<std::size_t>(size));
  const std::size_t whole = unfinished_line_.rfind('\n') + 1;
  for (const Json& order : JsonLines(std::string_view(unfinished_line_).substr(0, whole)))
    obey(order);
  unfinished_line_.erase(0, whole);
  if (size == 0) obey({{"hold", false}});
  return size != 0;
}

void Remote::obey(const Json& order) {
  const std::scoped_lock lock(mutex_);
  if (order.contains("hold")) stepping_ = order["hold"] == true;
  for (const auto& [number, release] : releases_) {
    if (!stepping_ || At(order, "/step") == number) release();
  }
  if (order.contains("chat")) post(order["chat"]);
  if (order.contains("stop")) *stopped_ = true;
  waiter_.notify();
}

void Remote::post(const Json& message) {
  // Set first, since the agent may act on the message before post_ returns.
  const bool before = has_posted_.exchange(true);
  try {
    if (!post_) throw InputError("no gateway is running");
    post_(message);
  } catch (const InputError& error) {
    has_posted_ = before;
    waiter_.timeline().record({"chat:page", "refused", error.what(), message});
  }
}

std::shared_ptr<void> Remote::hold(const std::string& row, const std::string& summary, Json reply,
                                   std::function<void()> release) {
  const std::scoped_lock lock(mutex_);
  if (!stepping_) return nullptr;
  const int number = ++last_hold_;
  releases_[number] = std::move(release);
  SetTimeHeld(true);
  waiter_.timeline().record(
      {row, "paused", summary, {{"hold", number}, {"reply", std::move(reply)}}});
  return {this, [this, row, number](void*) {
            const std::scoped_lock leaving(mutex_);
            releases_.erase(number);
            SetTimeHeld(!releases_.empty());
            waiter_.timeline().record(
                {row, "resumed", "the reply is no longer held", {{"hold", number}}});
            waiter_.notify();
          }};
}

}  // namespace qa
