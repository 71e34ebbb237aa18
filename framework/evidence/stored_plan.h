// What one invocation is going to run. It is stored in the run's directory before the first
// scenario starts, so that evidence of an interrupted run shows what is missing.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "evidence/run.h"

namespace qa {

inline constexpr const char* kPlanFilePrefix = "qa-plan.";
// The CTest test that runs last and judges the run.
inline constexpr const char* kVerdictTestName = "qa-lanes.verdict";

struct PlanEntry {
  std::string name;
  std::string lane;
  std::string target;  // Empty if it has none.
  std::string rerun;
  int first_attempt = 1;  // Attempts with lower numbers belong to earlier invocations.
};

struct StoredPlan {
  std::string run;
  std::string started_at;
  int repeat_count = 1;  // The number of attempts that each entry must have.
  std::vector<PlanEntry> scenarios;
};

// Writes a new plan file, and sets each `first_attempt` in it. Throws HarnessError.
void StorePlan(const Run& run, std::vector<PlanEntry> scenarios, int repeat_count);

bool IsPlanFile(const std::filesystem::path& file);
// Throws InputError naming `file`.
StoredPlan ReadStoredPlan(const std::filesystem::path& file);

// CTest does not tell a test what else it selected. So each scenario stores a plan that holds only
// kVerdictTestName, and that test removes it. Nothing is stored unless the parent process is
// ctest. StoreCtestPlan() throws HarnessError.
void StoreCtestPlan(const Run& run);
void RemoveCtestPlan(const Run& run);

}  // namespace qa
