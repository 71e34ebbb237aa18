// Finds an MCP tool among those of a request, whatever the agent has made of its name.
#pragma once

#include "qa/mock/request.h"

namespace qa {

// `expected` is the name by the target file's rule, with any namespace. The tool is the one whose
// name starts like that and whose description holds `mark` or, with no mark, the one whose name
// differs only in case and punctuation. Null if there is not exactly one.
const mock::Tool* FindRenamedTool(const mock::Request& request, const std::string& expected,
                                  const std::string& mark);

}  // namespace qa
