#pragma once

#include "qa/mock/provider.h"
#include "qa/target.h"

namespace qa {

// Sets the provider up for the requests that the agent makes for itself, and for the rules that its
// target waives. Call it first, so that no conversation of the scenario takes such a request.
void AnswerSideRequests(const Target& target, mock::Provider& provider);

}  // namespace qa
