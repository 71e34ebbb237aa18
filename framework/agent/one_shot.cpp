#include "agent/one_shot.h"

#include <fmt/core.h>

#include "wire/frame_log.h"

namespace qa {

void OneShotReader::feed(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  bytes_ += bytes.size();
  if (bytes_ > kMostBytes) {
    line_ = {};
    log_->break_off(fmt::format("the agent printed more than the {} MiB that are read of a turn",
                                kMostBytes >> 20));
    return;
  }
  for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
       bytes.remove_prefix(end + 1)) {
    line_ += bytes.substr(0, end);
    pass_on();
  }
  line_ += bytes;
}

void OneShotReader::end(const Exit& exit, std::string_view standard_error) {
  const std::scoped_lock lock(mutex_);
  if (!line_.empty()) pass_on();
  log_->end(exit, standard_error);
}

void OneShotReader::pass_on() {
  log_->receive({line_, ParseFrame(line_)});
  line_.clear();
}

}  // namespace qa
