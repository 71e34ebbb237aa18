// The scenario's end of the live page, which holds its replies, writes in its chat and stops it.
//
// Before the page starts a scenario, it puts a FIFO beside the folders of its attempts. No variable
// names it, so neither a rerun command nor a mutant inherits it. Each line is an order:
// {"hold": BOOL}, {"step": NUMBER}, {"chat": MESSAGE} or {"stop": true}.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "base/files.h"
#include "qa/wait.h"

namespace qa {

inline constexpr const char* kOrdersFifo = ".orders";

class Remote {
 public:
  // Null unless the page started this scenario. On the test's thread; the rest is thread-safe.
  static std::shared_ptr<Remote> Of(Waiter& waiter);
  // While the result is kept, `post` gets the page's chat messages. It may throw InputError.
  [[nodiscard]] static std::shared_ptr<void> OfferChat(Waiter& waiter,
                                                       std::function<void(const Json&)> post);

  Remote(Waiter& waiter, Descriptor orders);
  Remote(const Remote&) = delete;
  Remote& operator=(const Remote&) = delete;
  ~Remote();

  // Null unless the user is stepping. Otherwise it records the reply as "paused", and calls
  // `release` at the user's step. Deadlines wait for as long as the result is kept.
  std::shared_ptr<void> hold(const std::string& row, const std::string& summary, Json reply,
                             std::function<void()> release);

  bool has_held() const { return last_hold_ > 0; }
  bool has_posted() const { return has_posted_; }

 private:
  // False once the page has gone.
  bool take_orders();
  void obey(const Json& order);
  void post(const Json& message);

  Waiter& waiter_;
  const Descriptor orders_;
  const Descriptor ending_;
  // The Waiter's guard reads it, and outlives this object.
  const std::shared_ptr<std::atomic<bool>> stopped_ = std::make_shared<std::atomic<bool>>();
  std::atomic<int> last_hold_ = 0;
  std::atomic<bool> has_posted_ = false;
  std::string unfinished_line_;
  std::mutex mutex_;  // For the three below.
  bool stepping_ = false;
  std::map<int, std::function<void()>> releases_;
  std::function<void(const Json&)> post_;
  std::thread reader_;
};

}  // namespace qa
