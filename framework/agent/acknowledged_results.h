// The results that a scenario has looked at closely enough to know whether their call failed.
#pragma once

#include <set>
#include <string>

namespace qa {

// Their texts, for this thread. ActionResult::failed() adds to them.
std::set<std::string>& GetAcknowledgedResults();

}  // namespace qa
