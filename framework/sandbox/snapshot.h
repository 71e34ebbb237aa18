#pragma once

#include "qa/sandbox.h"

namespace qa {

// Links are not followed. Empty if `folder` does not exist.
Snapshot SnapshotOf(const std::filesystem::path& folder, const std::vector<std::string>& ignored);

}  // namespace qa
