// The tokens and ids that differ in every run, so that a snapshot can mask just those.
#pragma once

#include <set>
#include <string>

#include "qa/agent.h"
#include "qa/mock/provider.h"

namespace qa {

// `label`, a dash and 12 random hex digits. Both functions work on any thread.
std::string GenerateToken(const std::string& label);
bool IsGeneratedToken(const std::string& hex_digits);

// The matches of kIdPattern in the members that the agent names like an id, in its output, its
// transcripts and its hooks' input. One that came from the model or from a tool is left out, unless
// it is a session's.
std::set<std::string> FindAgentIds(const Agent& agent, mock::Provider& provider);

}  // namespace qa
