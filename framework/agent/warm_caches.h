// Carries a target's compile caches, its "caches", from one sandbox to the next, so that each
// scenario does not compile the agent again. They only save time: every fault here is ignored.
#pragma once

#include <filesystem>

#include "qa/agent.h"

namespace qa {

// Copies or links each stored file into the sandbox.
void SeedCaches(const Agent& agent, const std::filesystem::path& store);
// Stores the files that the agent added. Call it after its processes have ended.
void HarvestCaches(const Agent& agent, const std::filesystem::path& store);

}  // namespace qa
