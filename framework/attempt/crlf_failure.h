#pragma once

#include <filesystem>

#include "qa/outcome.h"

namespace qa {

// If the evidence shows that a shell or the agent tried to run a script with Windows line endings,
// returns `failure` as the scenario's error, with that cause first. Otherwise returns it unchanged.
Finding AttributeToCrlfScript(Finding failure, const std::filesystem::path& evidence_directory,
                              const std::filesystem::path& project_directory);

}  // namespace qa
