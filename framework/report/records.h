// Finds and reads the attempts that evidence folders hold.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "evidence/result.h"

namespace qa::report {

// One attempt at a scenario. Its outcome is UNTESTED unless the record is whole and finished,
// or holds a failure from before its process died.
struct Record {
  Result result;
  std::filesystem::path folder;  // Empty for a planned scenario that left no record.
  // result.json is missing or unreadable. The name and the attempt come from the folder's path.
  bool damaged = false;
  std::string contradiction;  // Why its outcome cannot be believed; empty if it can.
  // The stored plan that covers it, if any. Attempts with one plan_id are repeats, not retries.
  std::string plan_id;
};

// Every attempt at any depth below `folders`, each once however many paths lead to it.
// A scenario that a stored plan lists, and that has too few attempts, gets an UNTESTED record.
// Throws InputError if a folder cannot be read, and NewerSchemaError.
std::vector<Record> ReadRecords(const std::vector<std::filesystem::path>& folders);
// The same for only these scenarios of one run's directory, whose other entries are not searched.
std::vector<Record> ReadScenarioRecords(const std::filesystem::path& run_directory,
                                        const std::set<std::string>& scenario_names);

}  // namespace qa::report
