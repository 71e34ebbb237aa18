// What changed between two texts, for a person to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qa {

// Without their ends. A text that ends with one has an empty last line.
std::vector<std::string_view> SplitLines(std::string_view text);

// The lines that only `before` has, after "-", and those that only `after` has, after "+", each
// run under its line number and the line above it. Of a long line that changed, it shows the part
// where it did. Empty if the texts are equal.
std::string LineDiff(std::string_view before, std::string_view after);

}  // namespace qa
