// Short texts for the verdict and the reports.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/printable.h"

namespace qa::report {

// Long enough that the command which cures a skip stays whole.
inline constexpr std::size_t kLongestReason = 1000;

// Printable, with each run of white space as one blank, and cut at about `max_bytes`.
std::string OneLine(std::string_view text, std::size_t max_bytes = 300);

// "1 scenario", "2 scenarios".
std::string Counted(std::size_t count, std::string_view noun);

}  // namespace qa::report
