// The parts of the driver for codex.
#pragma once

#include <memory>

#include "qa/driver.h"

namespace qa::codex {

std::shared_ptr<const Driver> MakeDriver();

// The events of `exec --json`.
std::unique_ptr<Protocol> ReadExec();
std::unique_ptr<Protocol> SpeakAppServer(const std::filesystem::path& project);
bool ReadRollout(Transcript& transcript);

// Of the item for a tool call, which has the same members in all three.
bool ItemFailed(const Json& item);

}  // namespace qa::codex
