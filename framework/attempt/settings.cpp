#include "attempt/settings.h"

#include "attempt/mutation.h"
#include "attempt/pause.h"
#include "attempt/snapshots.h"
#include "base/mutants.h"
#include "base/settings.h"
#include "process/containment.h"

namespace qa {

void CheckAttemptSettings(const Installation& installation) {
  Scaled({});
  for (const char* name : {"QA_KEEP_SANDBOX", "QA_TRACE", kPauseVariable, kUpdateVariable})
    SwitchIsOn(name);
  MutationIsOn();
  // The check starts a keeper, and a mutant is given the tier that has just worked.
  if (!Variable("QA_ISOLATION").empty() && !PlaysAMutant()) ChooseIsolation(installation.keeper());
}

Duration TimeLimit(const Assignment& assignment) {
  constexpr Duration kTeardownAllowance = std::chrono::seconds(30);
  const Duration pause = SwitchIsOn(kPauseVariable) ? kLongestPause : Duration(0);
  // The last mutant may start at the very end of the allowance.
  const Duration mutants = MutationIsOn() ? kMutationAllowance + assignment.timeout : Duration(0);
  return Scaled(assignment.timeout + pause + mutants) +
         std::max(Scaled(kTeardownAllowance), kTeardownAllowance);
}

}  // namespace qa
