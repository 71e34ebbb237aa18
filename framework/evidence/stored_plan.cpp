#include "evidence/stored_plan.h"

#include <unistd.h>

#include <fmt/core.h>

#include "base/files.h"
#include "base/random.h"
#include "evidence/ownership.h"
#include "evidence/result.h"

namespace qa {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlanEntry, name, lane, target, rerun, first_attempt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredPlan, run, started_at, repeat_count, scenarios)

namespace {

namespace fs = std::filesystem;

constexpr int kPlanSchema = 1;

fs::path GetPlanPath(const Run& run, const std::string& plan_id) {
  return run.folder / fmt::format("{}{}.json", kPlanFilePrefix, plan_id);
}

void WritePlan(const StoredPlan& plan, const fs::path& file) {
  Json json = plan;
  json["schema"] = kPlanSchema;
  ReplaceFile(file, Dump(json, 1) + "\n");
}

// Each argument ends with a NUL.
std::string ReadParentCommandLine() { return ReadFile(fmt::format("/proc/{}/cmdline", getppid())); }

bool IsCtestCommand(const std::string& command_line) {
  const fs::path program = command_line.substr(0, command_line.find('\0'));
  return program.filename().native().starts_with("ctest");
}

// Named after the command line, so that a retry of the same command completes an interrupted one.
fs::path GetCtestPlanPath(const Run& run, const std::string& command_line) {
  return GetPlanPath(run,
                     fmt::format("ctest-{:x}", std::hash<std::string>()(run.id + command_line)));
}

}  // namespace

void StorePlan(const Run& run, std::vector<PlanEntry> scenarios, int repeat_count) {
  for (PlanEntry& entry : scenarios) {
    const fs::path directory = run.folder / FolderName(entry.name);
    while (!IsAbsent(directory / fmt::format("attempt-{}", entry.first_attempt)))
      ++entry.first_attempt;
  }
  WritePlan({run.id, UtcNow(), repeat_count, std::move(scenarios)},
            GetPlanPath(run, RandomHex(12)));
}

bool IsPlanFile(const fs::path& file) {
  return file.filename().native().starts_with(kPlanFilePrefix) && file.extension() == ".json";
}

StoredPlan ReadStoredPlan(const fs::path& file) {
  const Json json = ReadJsonFile(file);
  try {
    const double schema = json.value("schema", 1.0);  // An int could wrap around.
    if (schema <= kPlanSchema) return json.get<StoredPlan>();
    throw InputError(fmt::format("{}: schema {} is newer than this QA Lanes reads ({}); upgrade it",
                                 file.string(), schema, kPlanSchema));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: damaged plan: {}", file.string(), error.what()));
  }
}

void StoreCtestPlan(const Run& run) {
  const std::string command_line = ReadParentCommandLine();
  const fs::path file = GetCtestPlanPath(run, command_line);
  if (!IsCtestCommand(command_line) || !IsAbsent(file)) return;
  WritePlan({run.id, UtcNow(), 1, {{.name = kVerdictTestName, .lane = "verdict"}}}, file);
}

void RemoveCtestPlan(const Run& run) {
  std::error_code ignored;
  fs::remove(GetCtestPlanPath(run, ReadParentCommandLine()), ignored);
}

}  // namespace qa
