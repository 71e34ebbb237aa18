// Feeds the output of an agent's one-shot command to an event log.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "agent/event_log.h"

namespace qa {

class OneShotReader {
 public:
  // Past this the log is broken off, so that cut output never reads as whole.
  static constexpr std::size_t kMostBytes = std::size_t{128} << 20;

  explicit OneShotReader(std::shared_ptr<EventLog> log) : log_(std::move(log)) {}

  // On the reader's thread.
  void feed(std::string_view bytes);
  // Once the process has ended.
  void end(const Exit& exit, std::string_view standard_error);

 private:
  void pass_on();

  const std::shared_ptr<EventLog> log_;
  std::mutex mutex_;
  std::string line_;
  std::size_t bytes_ = 0;
};

}  // namespace qa
