// From the lines of timeline.jsonl to the events that the pages show.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/repeats.h"

namespace qa::report {

class EventReader {
 public:
  // A request gets back what it repeats, and gains a "reading" that is the same for all dialects.
  // A line that cannot be read gives an event of the kind "damaged".
  Json read(std::string_view line);
  // For a line that is left out, or read out of its order: later ones may repeat its parts.
  void skim(std::string_view line);
  // Of all that read() has returned, before any was cut.
  std::size_t bytes() const { return bytes_; }

 private:
  RepeatRestorer repeats_;
  std::size_t bytes_ = 0;
};

// Those that are not blank.
std::vector<std::string_view> LinesOf(std::string_view text);
// An event of the page's own, which it shows at the time of the one before.
Json Remark(std::string_view kind, std::string_view summary, Json detail = {});
// Cuts each string in `value` that is longer, and marks the cut.
void CutStrings(Json& value, std::size_t longest);

}  // namespace qa::report
