#include "provider/gate.h"

#include <utility>

#include "base/mutants.h"

namespace qa::mock {

void ReplyGate::open() {
  std::unique_lock lock(mutex_);
  open_ = true;
  const auto released = std::exchange(waiting_, {});
  lock.unlock();
  for (const auto& [reply, release] : released) release();
}

int ReplyGate::held() const {
  const std::scoped_lock lock(mutex_);
  return !waiting_.empty() && Mutates(kRequestsAreCut) ? 0 : static_cast<int>(waiting_.size());
}

int ReplyGate::abandoned() const {
  return abandoned_ > 0 && Mutates(kRequestsStayOpen) ? 0 : abandoned_.load();
}

bool ReplyGate::hold(const void* reply, std::function<void()> release) {
  const std::scoped_lock lock(mutex_);
  ++arrivals_;
  if (!open_) waiting_.emplace_back(reply, std::move(release));
  return !open_;
}

void ReplyGate::abandon(const void* reply) {
  const std::scoped_lock lock(mutex_);
  if (std::erase_if(waiting_, [&](const auto& entry) { return entry.first == reply; }) > 0) {
    ++abandoned_;
  }
}

}  // namespace qa::mock
