// How script files, cassettes and the journal spell things.
#pragma once

#include <algorithm>
#include <array>

#include "script/step.h"

namespace qa::mock {

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 7> kFaultNames = {
    "stall_before_headers", "stall_in_body", "truncate",   "reset",
    "malformed_event",      "error_event",   "slice_bytes"};
inline constexpr std::array<std::string_view, 3> kFinishNames = {"length", "content_filter",
                                                                 "refusal"};
inline constexpr std::array<std::string_view, 7> kAllowableNames = {
    "unmatched_request", "exhausted_script",  "unused_step", "unoffered_tool",
    "invalid_arguments", "unanswered_result", "bad_request"};

// `name` is one of `names`.
template <typename Enumeration, std::size_t kCount>
Enumeration Named(const std::array<std::string_view, kCount>& names, const std::string& name) {
  return static_cast<Enumeration>(std::ranges::find(names, name) - names.begin());
}

inline std::string_view Name(Fault fault) {
  return kFaultNames.at(static_cast<std::size_t>(fault));
}
inline std::string_view Name(Finish finish) {
  return kFinishNames.at(static_cast<std::size_t>(finish));
}

// What a resolved step says, as a step of a script file.
Json ToJson(const Step::Data& step);

}  // namespace qa::mock
