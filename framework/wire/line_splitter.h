#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qa {

// Cuts a stream of bytes into lines, however it arrives. Only LF ends a line: U+2028 and a lone CR
// can be part of a JSON text. Blank lines are dropped, and so is the CR of a CRLF.
class LineSplitter {
 public:
  explicit LineSplitter(std::size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

  // The lines that `bytes` completes.
  std::vector<std::string> feed(std::string_view bytes);
  // Whether a line was too long. That line and all after it are dropped.
  bool overflowed() const { return overflowed_; }

 private:
  std::size_t max_line_bytes_;
  std::string pending_;
  bool overflowed_ = false;
};

}  // namespace qa
