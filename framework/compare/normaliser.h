// Replaces what differs between any two runs of one build: ids, times, ports and folders.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

// Replaces `paths` with <path:1>, <path:2> and so on.
std::string MaskPaths(std::string text, const std::vector<std::string>& paths);

// Gives the placeholder for an id.
using IdNamer = std::function<std::string(const std::string&)>;

// `folders` become <path:1>, <path:2> and so on, times <time> and ports <port>. Ids are UUIDs,
// members named like a pid, and runs of 16 or more hex digits that follow a prefix or stand in a
// member named like an id. `parent_key` names the member that holds `value`.
Json Normalised(const Json& value, const std::vector<std::string>& folders, const IdNamer& name_id,
                const std::string& parent_key = "");

}  // namespace qa
