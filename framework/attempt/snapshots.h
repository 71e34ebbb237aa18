// Witnesses whose expected value is a file beside the scenario.
#pragma once

#include "attempt/assignment.h"

namespace qa {

inline constexpr const char* kUpdateVariable = "QA_UPDATE";
// The name of the observation that holds the path of a snapshot that was written.
inline constexpr const char* kSnapshotWritten = "wrote the snapshot";

// Compares the value, with what this run generated masked, with the snapshot of this name for the
// current scenario and target in `folder`. A missing one leaves the scenario UNTESTED. With
// QA_UPDATE it holds, and the file is written if the scenario passes.
bool WitnessSnapshot(const SourcePlace& place, const std::string& name, const Json& value,
                     const std::filesystem::path& folder);

}  // namespace qa
