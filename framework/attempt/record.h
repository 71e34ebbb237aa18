// Fills in the parts of a scenario's result that involve no judgement.
#pragma once

#include "attempt/assignment.h"
#include "attempt/stage.h"
#include "evidence/result.h"

namespace qa {

// UNTESTED, which stands if the test process dies.
Result StartRecord(const Assignment& assignment, const LaneContext& lane);
void AddReceipt(Result& result, Stage& stage, const Receipt& receipt);
// Masks secrets in all that the agent, the scenario or the caller supplied.
void Redact(Result& result, const mock::Redactor& redactor);

// `command` for a shell, after the QA_* variables that are set. It holds no secret.
std::string RerunCommand(const std::vector<std::string>& command);

}  // namespace qa
