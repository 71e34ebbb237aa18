#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "qa/client.h"

namespace qa {

// A JSON string of the text, if that is not JSON.
Json ParseFrame(std::string_view text);

// What one connection has received, and how it ended. Thread-safe.
class FrameLog {
 public:
  FrameLog(Waiter& waiter, ClientOptions options);

  // False if the frame was not kept, since the connection is over.
  bool receive(std::string_view text);
  // Replaces the listener, which is called for each frame before any wait is woken, starting with
  // those that have come. Once this returns, the old one is called no more.
  void listen(std::function<void(std::string_view, const Json&)> listener);
  void note_sent(std::string_view text);
  // The first reason stands.
  void close(const std::string& reason);
  void reject_long_frame();

  // Throws HarnessError once a limit was passed.
  void check_whole() const;
  // Null past the end. A frame never changes or moves. Calls check_whole().
  const Json* at(std::size_t index) const;
  std::string why_closed() const;
  // The last few frames, for the message of a wait.
  std::string describe() const;

  const ClientOptions& options() const { return options_; }

 private:
  void overflow(const std::string& reason);
  void record(const char* kind, std::string_view text, const Json& detail) const;
  std::string masked_excerpt(std::string_view text) const;

  Waiter& waiter_;
  const ClientOptions options_;
  std::mutex receiving_;  // Taken before `mutex_`, and guards `listener_`.
  std::function<void(std::string_view, const Json&)> listener_;
  mutable std::mutex mutex_;
  std::deque<Json> frames_;
  std::size_t bytes_ = 0;
  std::string why_closed_;
  bool overflowed_ = false;
};

}  // namespace qa
