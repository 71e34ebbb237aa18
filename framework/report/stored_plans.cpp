#include "report/stored_plans.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "evidence/stored_plan.h"

namespace qa::report {
namespace {

namespace fs = std::filesystem;

std::string DescribeMissingAttempts(const StoredPlan& plan, const PlanEntry& entry,
                                    int attempt_count) {
  if (entry.name == kVerdictTestName) {
    return "ctest was interrupted, is still running or left this test out, so selected scenarios "
           "may have no record; judge the evidence with --plan";
  }
  if (attempt_count == 0) return "planned, but the run ended before it started";
  return fmt::format("the run ended after {} of {} repeats", attempt_count, plan.repeat_count);
}

// `attempts` are those in the entry's directory, by number. Returns the record for missing ones.
std::optional<Record> ApplyPlanEntry(const StoredPlan& plan, const std::string& plan_id,
                                     const PlanEntry& entry, const std::vector<Record*>& attempts) {
  Result missing{.name = entry.name,
                 .lane = entry.lane,
                 .run = plan.run,
                 .attempt = entry.first_attempt,
                 .started_at = plan.started_at,
                 .target = {entry.target},
                 .rerun = entry.rerun};
  int attempt_count = 0;
  for (Record* record : attempts) {
    const Result& result = record->result;
    if (result.attempt < entry.first_attempt || (!record->damaged && result.run != plan.run))
      continue;
    record->plan_id = plan_id;
    if (++attempt_count >= plan.repeat_count) return std::nullopt;
    // Sorts directly after this attempt.
    missing.attempt = result.attempt + 1;
    missing.started_at = result.started_at;
  }
  missing.reason = DescribeMissingAttempts(plan, entry, attempt_count);
  return Record{.result = std::move(missing), .plan_id = plan_id};
}

}  // namespace

void ApplyStoredPlans(const std::vector<fs::path>& plan_files, std::vector<Record>& records) {
  std::map<fs::path, std::vector<Record*>> attempts_by_directory;
  for (Record& record : records)
    attempts_by_directory[record.folder.parent_path()].push_back(&record);
  for (auto& [directory, attempts] : attempts_by_directory)
    std::ranges::stable_sort(attempts, {}, [](const Record* each) { return each->result.attempt; });

  // Oldest first: an attempt that two plans cover belongs to the later one.
  std::vector<std::pair<StoredPlan, fs::path>> plans;
  plans.reserve(plan_files.size());
  for (const fs::path& file : plan_files) plans.emplace_back(ReadStoredPlan(file), file);
  std::ranges::stable_sort(plans, {}, [](const auto& each) { return each.first.started_at; });

  std::vector<Record> missing_records;
  for (const auto& [plan, file] : plans) {
    for (const PlanEntry& entry : plan.scenarios) {
      std::error_code absent;
      const fs::path directory = fs::canonical(file.parent_path() / FolderName(entry.name), absent);
      if (auto missing =
              ApplyPlanEntry(plan, file.filename(), entry, attempts_by_directory[directory]))
        missing_records.push_back(std::move(*missing));
    }
  }
  std::ranges::move(missing_records, std::back_inserter(records));
}

}  // namespace qa::report
