// Merges the records of any number of machines into one run.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/plan.h"
#include "report/records.h"

namespace qa::report {

struct ScenarioHistory {
  std::string name;
  std::string lane;
  std::string target;
  std::vector<Record> attempts;  // Oldest first, never empty.
  std::size_t deciding = 0;      // The index of the attempt that decides.

  const Result& last() const { return attempts.at(deciding).result; }
  const std::filesystem::path& folder() const { return attempts.at(deciding).folder; }
  Outcome outcome() const { return last().outcome; }
  bool known() const { return outcome() == Outcome::kFail && last().known; }
  // Passed after an attempt that was FAIL or UNTESTED.
  bool flaky() const;
  // Planned, and left no record.
  bool missing() const { return folder().empty(); }
  // The name without its target: one row of a grid.
  std::string row() const;
};

// A scenario that a target's file rules out.
struct Inapplicable {
  std::string target;
  std::string reason;
  std::string scenario;
};

struct MergedRun {
  std::string id;
  bool planned = false;  // Whether a plan says what was discovered, or else the start records.
  std::vector<ScenarioHistory> scenarios;           // By lane, then by name.
  std::map<std::string, TargetRecord> targets;      // By name.
  std::map<std::string, std::size_t> ignored_runs;  // How many records each other run had.
  // Chosen targets that had no binary on any machine: by name, the reason and its cure.
  std::map<std::string, std::string> missing_targets;
  std::vector<Inapplicable> inapplicable;  // In the order of the scenarios.
};

struct MergeOptions {
  std::optional<Plan> plan;
  std::string run;      // If not empty, only this run's records count.
  bool strict = false;  // A known FAIL is a plain one.
};

// Throws InputError on records of several runs with none chosen, on different binaries for one
// target, on a record that the plan lacks, and on one that contradicts itself.
MergedRun Merge(std::vector<Record> records, const MergeOptions& options = {});

}  // namespace qa::report
