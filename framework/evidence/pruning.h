// Removes old runs from a default evidence root.
#pragma once

#include "evidence/run.h"

namespace qa {

// The same for every process that asks, and never again for another process.
std::string GetProcessId(int pid);

// Marks the directory that OpenRun() has just created. A renamed or copied one loses the mark.
void MarkPrunable(const Run& run);
void UnmarkPrunable(const Run& run);
// Keeps the run from being pruned while `run.owner` is alive.
void RegisterOwner(const Run& run);
// Whether RegisterOwner() was ever called for `directory`.
bool HasRegisteredOwner(const std::filesystem::path& directory);

// Removes the marked runs beyond kKeptRuns, except those that are still running or hold a file
// that QA Lanes did not write.
void PruneOldRuns(const Run& current);

}  // namespace qa
