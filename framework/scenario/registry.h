// Turns declared scenarios into GoogleTest tests, one for each target to which they apply.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "attempt/assignment.h"
#include "qa/scenario.h"

namespace qa {

struct ScenarioTest {
  Assignment assignment;
  const internal::Declaration* declaration = nullptr;

  // The lane, on:<target> and the tags.
  std::vector<std::string> labels() const;
};

using ScenarioTests = std::map<const testing::TestInfo*, ScenarioTest>;

std::vector<internal::Declaration>& Declarations();
// Each as Suite.Name, and as Suite.Name/case too if it has a case.
std::vector<std::string> DeclaredNames();
// Whether the lane is not opt-in, or QA_WITH names it.
bool LaneIsAskedFor();
// Each declared scenario on each chosen target to which it applies. Both throw InputError.
std::vector<ScenarioTest> AssignScenarios(const Catalog& catalog,
                                          const std::vector<Target>& chosen);
ScenarioTests RegisterScenarios(const Catalog& catalog, const std::vector<Target>& chosen);

}  // namespace qa
