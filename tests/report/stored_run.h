// Evidence folders for the tests of the verdict and the reports.
#pragma once

#include <filesystem>
#include <string>

#include "report/verdict.h"
#include "support/scratch.h"

namespace qa::test {

// A finished first attempt of the run "r1" in the lane "task". What follows the last slash of
// `name` is its target. `members` is a merge patch on its result.json.
Json ResultJson(const std::string& name, const std::string& outcome, const Json& members = {});

// A test as `ctest --show-only=json-v1` lists it.
Json PlannedTest(const std::string& name, const std::string& lane = "task");

class StoredRun : public Scratch {
 public:
  // Stores ResultJson() below the folder `shard`, and returns the attempt's folder.
  std::filesystem::path add(const std::string& name, const std::string& outcome,
                            const Json& members = {}, const std::string& shard = "run") const;
  std::filesystem::path write_plan(const Json& tests) const;
  // Of all shards.
  report::MergedRun merge(const report::MergeOptions& options = {}) const;
};

}  // namespace qa::test
