// What a run was meant to do, from the output of `ctest --show-only=json-v1`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qa::report {

struct PlannedScenario {
  std::string name;
  std::string lane;
  std::string target;  // Empty if it has none.
};

using Plan = std::vector<PlannedScenario>;

// Leaves out plain tests, disabled tests and the verdict test. Throws InputError naming the file.
Plan ReadPlan(const std::filesystem::path& file);

}  // namespace qa::report
