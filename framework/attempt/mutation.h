// The mutation run: whether each witness of a scenario notices a broken agent.
#pragma once

#include <optional>
#include <vector>

#include "attempt/assignment.h"
#include "base/mutants.h"
#include "evidence/result.h"
#include "qa/wait.h"

namespace qa {

// For all the mutants of one scenario.
inline constexpr Duration kMutationAllowance = std::chrono::minutes(30);

// A scenario that passed, or showed only known defects, runs again for each of its mutants, in a
// process of its own, since a front end cannot take back the failure that we hope for.
class Mutation {
 public:
  Mutation();

  // Call at each witness. A mutant that is listed only after the last cannot turn any.
  void note_witness() { mutants_ = ListedMutants(); }
  // With QA_MUTATE, runs the mutants, fills in each witness's `turned_by` and adds the section
  // "mutation". Returns the finding for a scenario that is vacuous, or ran out of time.
  std::optional<Finding> examine(const Assignment& assignment, const Run& run,
                                 Result& result) const;

 private:
  std::vector<Mutant> mutants_;
};

}  // namespace qa
