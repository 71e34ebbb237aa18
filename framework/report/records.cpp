#include "report/records.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "base/paths.h"
#include "evidence/stored_plan.h"
#include "report/stored_plans.h"

namespace qa::report {
namespace {

namespace fs = std::filesystem;

std::optional<int> AttemptNumber(const fs::path& folder) {
  constexpr std::string_view kPrefix = "attempt-";
  const std::string name = folder.filename();
  if (!name.starts_with(kPrefix)) return std::nullopt;
  int number = 0;
  const char* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + kPrefix.size(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

// Other tools write a result.json too.
bool HoldsOneOfOurs(const fs::path& folder) {
  if (!fs::exists(folder / "result.json")) return false;
  try {
    const Json json = ReadJsonFile(folder / "result.json");
    return json.contains("lane") && json.contains("outcome");
  } catch (const InputError&) {
    return false;
  }
}

// Earlier releases named the cache ".cache".
bool IsCacheDirectory(const fs::path& directory) {
  const std::string name = directory.filename();
  return name.starts_with(kCacheFolder) || name == ".cache";
}

// The folders of attempts and the plan files, by their real paths.
class AttemptFinder {
 public:
  void search(const fs::path& folder) {
    if (!visited_.insert(folder.native()).second) return;
    const std::size_t before = found_.size();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code dangling;
      if (IsPlanFile(entry)) plan_files_.push_back(entry);
      if (!entry.is_directory(dangling) || IsCacheDirectory(entry)) continue;
      search(entry.is_symlink() ? fs::canonical(entry) : entry.path());
    }
    // By its name it counts even with no record. CI systems give whole runs such names too.
    const bool named_so = AttemptNumber(folder) || folder.filename() == kNotStartedFolder;
    if ((named_so && found_.size() == before) || HoldsOneOfOurs(folder)) found_.push_back(folder);
  }

  const std::vector<fs::path>& get_plan_files() const { return plan_files_; }

  std::vector<fs::path> sorted() && {
    std::ranges::sort(found_, {}, &fs::path::native);
    return std::move(found_);
  }

 private:
  std::set<std::string> visited_;
  std::vector<fs::path> found_;
  std::vector<fs::path> plan_files_;
};

Record Damaged(const fs::path& folder, std::string_view cause) {
  Record record{.folder = folder, .damaged = true};
  const std::optional<int> number = AttemptNumber(folder);
  record.result.name = (number ? folder.parent_path() : folder).filename();
  record.result.attempt = number.value_or(1);
  record.result.reason = fmt::format("damaged record: {}", cause);
  return record;
}

std::string ContradictionIn(const Result& result) {
  const auto failure = std::ranges::find(result.findings, Outcome::kFail, &Finding::outcome);
  if (result.outcome != Outcome::kFail && failure != result.findings.end())
    return "it has a finding that is FAIL";
  if (result.outcome == Outcome::kFail || result.outcome == Outcome::kUntested) return "";
  const auto failed = std::ranges::find(result.witnesses, false, &WitnessRecord::held);
  if (failed != result.witnesses.end())
    return fmt::format("its witness {} did not hold", Dump(failed->name));
  if (result.outcome == Outcome::kSkipped) return "";
  if (!result.findings.empty()) return "it has a finding";
  const bool witnessed = std::ranges::any_of(result.witnesses, &WitnessRecord::saw_something);
  return witnessed ? "" : "no witness observed anything";
}

void SettleUnfinished(Result& result) {
  const auto failure = std::ranges::find(result.findings, Outcome::kFail, &Finding::outcome);
  if (result.outcome == Outcome::kFail && failure != result.findings.end()) return;
  if (result.outcome != Outcome::kUntested || result.reason.empty())
    result.reason = "the test process died or timed out before the scenario ended";
  result.outcome = Outcome::kUntested;
}

Record ReadRecord(const fs::path& folder) {
  try {
    Record record{ReadResult(folder / "result.json"), folder};
    if (record.result.finished) {
      record.contradiction = ContradictionIn(record.result);
    } else {
      SettleUnfinished(record.result);
    }
    return record;
  } catch (const NewerSchemaError&) {
    throw;
  } catch (const InputError& error) {
    return Damaged(folder, error.what());
  }
}

std::vector<Record> ReadRecordsAndPlans(const std::vector<fs::path>& folders,
                                        std::vector<fs::path> plan_files) {
  AttemptFinder finder;
  for (const fs::path& folder : folders) {
    try {
      finder.search(fs::canonical(folder));
    } catch (const fs::filesystem_error& error) {
      throw InputError(fmt::format("{}: cannot read the evidence folder: {}",
                                   error.path1().string(), error.code().message()));
    }
  }
  std::ranges::copy(finder.get_plan_files(), std::back_inserter(plan_files));
  std::vector<Record> records;
  for (const fs::path& folder : std::move(finder).sorted()) records.push_back(ReadRecord(folder));
  ApplyStoredPlans(plan_files, records);
  return records;
}

}  // namespace

std::vector<Record> ReadRecords(const std::vector<fs::path>& folders) {
  return ReadRecordsAndPlans(folders, {});
}

std::vector<Record> ReadScenarioRecords(const fs::path& run_directory,
                                        const std::set<std::string>& scenario_names) {
  std::set<std::string> directory_names;
  for (const std::string& name : scenario_names) directory_names.insert(FolderName(name));
  std::vector<fs::path> directories;
  std::vector<fs::path> plan_files;
  for (const fs::directory_entry& entry : Entries(run_directory)) {
    if (IsPlanFile(entry)) plan_files.push_back(entry);
    if (directory_names.contains(entry.path().filename()) && entry.is_directory())
      directories.push_back(entry);
  }
  std::vector<Record> records = ReadRecordsAndPlans(directories, std::move(plan_files));
  std::erase_if(records, [&](const Record& record) {
    return !record.damaged && !scenario_names.contains(record.result.name);
  });
  return records;
}

}  // namespace qa::report
