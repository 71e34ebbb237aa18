// Which run this process belongs to, and where that run keeps its evidence:
//
//   <run folder>/<scenario name>/attempt-<n>/result.json
#pragma once

#include <filesystem>
#include <string>

namespace qa {

// How many runs stay in a default evidence folder, besides older ones that are still going on.
inline constexpr int kKeptRuns = 20;
// The cache's name. It gets a numeric suffix if an entry that QA Lanes did not create has the name.
inline constexpr const char* kCacheFolder = ".qa-lanes-cache";
// In place of attempt-<n>, for a scenario that CTest has selected and that has yet to start.
inline constexpr const char* kNotStartedFolder = "not-started";
// Gives a process that works for another that one's cache.
inline constexpr const char* kCacheVariable = "QA_INTERNAL_CACHE";

// One path component for the name of a run or a scenario, distinct for distinct names.
std::string FolderName(const std::string& name);

enum class RunOwner { kThisProcess, kParentProcess };

struct Run {
  std::string id;
  std::filesystem::path folder;
  std::filesystem::path default_root;  // Empty if the user named the folder.
  std::filesystem::path
      cache;          // What only saves time, shared between runs. May be empty or read-only.
  std::string owner;  // Names the process whose end is the run's.
};

// The id is QA_RUN_ID, or else names the owning process: ctest is the parent of all its tests.
// The folder is QA_EVIDENCE_DIR, or else <default_root>/<id>. With QA_EVIDENCE_DIR, nothing is
// kept in `default_root`. Touches nothing.
Run CurrentRun(RunOwner owner, const std::filesystem::path& default_root);

// Creates the run's directory and cache. In a default root it also points `latest` there and prunes
// old runs. Throws InputError if the directory cannot be written, or `latest` is a user's entry.
void OpenRun(const Run& run);

// Creates a folder in the cache for what the scenarios of one run share, such as an installed
// candidate. Those of runs that nobody closed are removed once they are a day old.
std::filesystem::path OpenSharedFolder(const Run& run);
// Removes that folder, and a cache that lies inside the evidence.
void CloseRun(const Run& run);

struct AttemptFolder {
  int number = 1;
  std::filesystem::path folder;
};
// Creates the folder of the scenario's next attempt. Safe between processes.
AttemptFolder NextAttempt(const Run& run, const std::string& scenario);
// Creates the folder for the record that a scenario is due. NextAttempt() removes it.
AttemptFolder AwaitAttempt(const Run& run, const std::string& scenario);

}  // namespace qa
