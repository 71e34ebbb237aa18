// What the page shows of one attempt, cut to size. page/types.js describes the members.
#pragma once

#include <cstddef>

#include "report/records.h"

namespace qa::report {

// result.json, with each picture section's SVG read in.
Json RecordDetail(const Record& record);

// The children's output and the transcripts. `folder` is a canonical path, here and below.
Json ReadAttachedFiles(const std::filesystem::path& folder);

struct Trace {
  Json content;  // {"events", "files"}
  std::size_t bytes_read = 0;
};
// Those and the timeline. Of a long one, the start and the end.
Trace ReadTrace(const std::filesystem::path& folder);

}  // namespace qa::report
