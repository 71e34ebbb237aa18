#pragma once

#include <filesystem>

#include "qa/agent.h"

namespace qa {

// The folder in which a change may mean that a transcript has grown.
std::filesystem::path TranscriptFolder(const Agent& agent);

}  // namespace qa
