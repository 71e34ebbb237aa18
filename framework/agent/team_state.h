// Where a team's state can be read: in what its model was told, and in the agent's own files.
#pragma once

#include <string>
#include <vector>

#include "base/pattern.h"
#include "qa/mock/request.h"
#include "qa/sandbox.h"

namespace qa {

// Empty if the request holds no result of that tool.
std::string NewestResultOf(const std::string& tool, const mock::Request& request);
// The files below the home whose path from there matches as a whole, sorted.
std::vector<std::string> HomeFiles(const Sandbox& sandbox, const Pattern& pattern);

}  // namespace qa
