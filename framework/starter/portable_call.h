// Reads an agent's own tool call back into the action that any agent can do.
#pragma once

#include <vector>

#include "qa/target.h"
#include "qa/transcript.h"

namespace qa {

struct PortableCall {
  std::string action;  // "shell", "read", "write" or "edit".
  Json values;
};

// One action for each edit of a call that makes several. None if the target file has no action
// whose call is this one.
std::vector<PortableCall> ReadPortableCalls(const Target& target, const ToolUse& use);

}  // namespace qa
