#include "report/merge.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "base/text.h"
#include "evidence/stored_plan.h"
#include "report/attempt_order.h"
#include "report/text.h"

namespace qa::report {
namespace {

using LaneAndName = std::pair<std::string, std::string>;
using Histories = std::map<LaneAndName, ScenarioHistory>;

std::string RunFolder(const Record& record) { return record.folder.parent_path().parent_path(); }

std::string DescribeSource(const Record& record) {
  return record.folder.empty() ? record.plan_id : record.folder.string();
}

// The one run of all records.
std::string OnlyRun(const std::vector<Record>& records) {
  const Record* first = nullptr;
  for (const Record& record : records) {
    if (record.damaged) continue;
    if (first == nullptr) first = &record;
    if (record.result.run == first->result.run) continue;
    throw InputError(fmt::format(
        "the evidence mixes different runs:\n  run {} in {}\n  run {} in {}\nChoose one with --run "
        "ID, or give all shards of one run the same QA_RUN_ID.",
        Dump(first->result.run), DescribeSource(*first), Dump(record.result.run),
        DescribeSource(record)));
  }
  return first == nullptr ? "" : first->result.run;
}

// A damaged record names no run. It counts unless only other runs' records lie around it.
void DropOtherRuns(std::vector<Record>& records, MergedRun& run) {
  std::map<std::string, std::string> run_of_folder;
  for (const Record& record : records) {
    if (record.damaged) continue;
    const auto entry = run_of_folder.emplace(RunFolder(record), record.result.run).first;
    if (record.result.run == run.id) entry->second = run.id;
  }
  for (Record& record : records) {
    if (record.damaged) {
      record.result.run = run_of_folder.emplace(RunFolder(record), run.id).first->second;
    }
    if (record.result.run != run.id) ++run.ignored_runs[record.result.run];
  }
  std::erase_if(records, [&](const Record& record) { return record.result.run != run.id; });
}

void RefuseOtherBuild(std::string_view what, std::string TargetRecord::*mark, const Record& first,
                      const Record& second) {
  if (first.result.target.*mark == second.result.target.*mark) return;
  throw InputError(fmt::format(
      "the evidence mixes different binaries for the target {0}:\n  {1} {2} in {3}\n  {1} {4} in "
      "{5}\nRun every shard on the same binary, or give each binary its own QA_RUN_ID and choose "
      "one with --run ID.",
      first.result.target.name, what, first.result.target.*mark, first.folder.string(),
      second.result.target.*mark, second.folder.string()));
}

std::map<std::string, TargetRecord> TargetsOf(const std::vector<Record>& records) {
  std::map<std::string, const Record*> examples;
  for (const Record& record : records) {
    const TargetRecord& target = record.result.target;
    if (target.name.empty()) continue;
    const Record*& example = examples.emplace(target.name, &record).first->second;
    if (target.sha256.empty()) continue;
    if (example->result.target.sha256.empty()) example = &record;
    RefuseOtherBuild("sha256", &TargetRecord::sha256, *example, record);
    // A launcher keeps its digest when the program behind it changes.
    if (target.version.empty()) continue;
    if (example->result.target.version.empty()) example = &record;
    RefuseOtherBuild("version", &TargetRecord::version, *example, record);
  }
  std::map<std::string, TargetRecord> targets;
  for (const auto& [name, example] : examples) targets[name] = example->result.target;
  return targets;
}

// Gives each damaged record to the scenario whose folder it lies in.
void AddDamaged(std::vector<Record> damaged, Histories& histories) {
  if (damaged.empty()) return;
  std::map<std::string, LaneAndName> owners;
  for (const auto& [key, history] : histories) owners[FolderName(history.name)] = key;
  for (Record& record : damaged) {
    std::string name = record.result.name;
    std::ranges::replace(name, '@', '/');
    const LaneAndName& key = owners.try_emplace(record.result.name, "", name).first->second;
    std::tie(record.result.lane, record.result.name) = key;
    histories.try_emplace(key, ScenarioHistory{name}).first->second.attempts.push_back(record);
  }
}

[[noreturn]] void RefuseUnplanned(const Record& record, std::size_t planned) {
  throw InputError(fmt::format(
      "the counts do not add up: {} of the lane {} has a record in {}, but is not among the "
      "plan's {}.\nMake the plan with the same build, QA_TARGETS, QA_WITH and ctest selection as "
      "the run.",
      record.result.name, record.result.lane, DescribeSource(record),
      Counted(planned, "scenario")));
}

Histories Group(std::vector<Record> records, const std::optional<Plan>& plan) {
  Histories histories;
  for (const PlannedScenario& planned : plan.value_or(Plan())) {
    histories[{planned.lane, planned.name}] = {planned.name, planned.lane, planned.target};
  }
  std::vector<Record> damaged;
  for (Record& record : records) {
    if (record.damaged) {
      damaged.push_back(std::move(record));
      continue;
    }
    const Result& result = record.result;
    const auto [entry, added] = histories.try_emplace(
        {result.lane, result.name}, ScenarioHistory{result.name, result.lane, result.target.name});
    if (added && plan) RefuseUnplanned(record, histories.size() - 1);
    entry->second.attempts.push_back(std::move(record));
  }
  AddDamaged(std::move(damaged), histories);
  return histories;
}

void RefuseContradiction(const Record& record) {
  if (record.contradiction.empty()) return;
  throw InputError(fmt::format("{}: the record is inconsistent: its outcome is {}, but {}",
                               (record.folder / "result.json").string(),
                               ToString(record.result.outcome), record.contradiction));
}

// Each target's record of a scenario names the same gaps.
void AddGaps(const ScenarioHistory& history, std::set<LaneAndName>& seen, MergedRun& run) {
  for (const TargetGap& gap : history.last().missing_targets) {
    const auto ran = run.targets.find(gap.target);
    if (ran == run.targets.end() || ran->second.sha256.empty())
      run.missing_targets.emplace(gap.target, gap.reason);
  }
  for (const TargetGap& gap : history.last().not_applicable) {
    if (!seen.emplace(history.lane, history.row() + "/" + gap.target).second) continue;
    run.inapplicable.push_back({gap.target, gap.reason, history.row()});
    run.targets.emplace(gap.target, TargetRecord{gap.target});
  }
}

// Another invocation of the run may have chosen a target to which the scenario applies.
void DropScenariosThatApplyElsewhere(std::vector<ScenarioHistory>& scenarios) {
  std::set<LaneAndName> rows_with_target;
  for (const ScenarioHistory& scenario : scenarios) {
    if (!scenario.target.empty()) rows_with_target.emplace(scenario.lane, scenario.row());
  }
  std::erase_if(scenarios, [&](const ScenarioHistory& scenario) {
    return scenario.last().applies_to_no_target() &&
           rows_with_target.contains({scenario.lane, scenario.name});
  });
}

// A record that stands for missing attempts is shown only if it decides.
void DropSupersededPlaceholders(ScenarioHistory& history) {
  for (std::size_t index = history.attempts.size(); index-- > 0;) {
    if (index == history.deciding || !history.attempts[index].folder.empty()) continue;
    history.attempts.erase(history.attempts.begin() + static_cast<std::ptrdiff_t>(index));
    if (index < history.deciding) --history.deciding;
  }
}

// Only CTest knows the program and the settings, so the command is for the build folder.
Record NoRecord(const ScenarioHistory& history) {
  std::string pattern;
  for (const char letter : history.name) {
    if (std::string_view(R"(\^$.|?*+()[]{})").find(letter) != std::string_view::npos)
      pattern += '\\';
    pattern += letter;
  }
  return {{.name = history.name,
           .lane = history.lane,
           .reason = "planned, but has no record",
           .rerun = "ctest --output-on-failure -R " + ShellQuote("^" + pattern + "$")}};
}

}  // namespace

bool ScenarioHistory::flaky() const {
  return outcome() == Outcome::kPass && std::ranges::any_of(attempts, [](const Record& attempt) {
           return attempt.result.outcome == Outcome::kFail ||
                  attempt.result.outcome == Outcome::kUntested;
         });
}

std::string ScenarioHistory::row() const {
  const bool has_target = !target.empty() && name.ends_with("/" + target);
  return has_target ? name.substr(0, name.size() - target.size() - 1) : name;
}

MergedRun Merge(std::vector<Record> records, const MergeOptions& options) {
  // The given plan names the scenarios that an interrupted ctest did not start.
  std::erase_if(records, [&](const Record& record) {
    return options.plan && record.result.name == kVerdictTestName;
  });
  MergedRun run{options.run.empty() ? OnlyRun(records) : options.run};
  DropOtherRuns(records, run);
  run.planned =
      options.plan ||
      (!records.empty() && std::ranges::none_of(records, &std::string::empty, &Record::plan_id));
  std::ranges::for_each(records, RefuseContradiction);
  run.targets = TargetsOf(records);
  for (Record& record : records) record.result.known = record.result.known && !options.strict;
  std::set<LaneAndName> gaps;
  for (auto& [key, history] : Group(std::move(records), options.plan)) {
    history.attempts = InOrder(std::move(history.attempts));
    if (history.attempts.empty()) history.attempts.push_back(NoRecord(history));
    history.deciding = DecidingAttempt(history.attempts);
    DropSupersededPlaceholders(history);
    const std::string suffix = history.name.substr(history.name.rfind('/') + 1);
    if (history.lane.empty() && run.targets.contains(suffix)) history.target = suffix;
    if (!history.target.empty()) run.targets.emplace(history.target, TargetRecord{history.target});
    AddGaps(history, gaps, run);
    run.scenarios.push_back(std::move(history));
  }
  DropScenariosThatApplyElsewhere(run.scenarios);
  return run;
}

}  // namespace qa::report
