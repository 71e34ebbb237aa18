#pragma once

#include <filesystem>

namespace qa {

// Whether QA Lanes wrote all that is in `directory`: a root of runs, a run, a scenario's attempts
// or the cache. A checkout that is also QA_EVIDENCE_DIR is none, but its scenario directories are.
bool IsEvidenceDirectory(const std::filesystem::path& directory);

}  // namespace qa
