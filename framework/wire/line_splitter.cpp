#include "wire/line_splitter.h"

#include <utility>

namespace qa {

std::vector<std::string> LineSplitter::feed(std::string_view bytes) {
  std::vector<std::string> lines;
  while (!overflowed_ && !bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    pending_ += bytes.substr(0, end);
    const std::size_t length = pending_.size() - (pending_.ends_with('\r') ? 1 : 0);
    overflowed_ = length > max_line_bytes_;
    if (overflowed_ || end == std::string_view::npos) break;
    bytes.remove_prefix(end + 1);
    pending_.resize(length);
    std::string line = std::exchange(pending_, {});
    if (line.find_first_not_of(" \t\r") != std::string::npos) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace qa
