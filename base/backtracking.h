// The engine behind a Pattern that RE2 cannot match.
#pragma once

#include <functional>

#include "base/pattern.h"

namespace qa {

enum class Extent { kAnywhere, kWholeText };

using Search =
    std::function<std::optional<Match>(std::string_view text, std::size_t from, Extent extent)>;

// Empty if `source` is no pattern.
Search BacktrackingSearch(const std::string& source);

}  // namespace qa
