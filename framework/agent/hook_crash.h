// Tells a hook that crashed from one that allowed or blocked a call.
#pragma once

#include "qa/hook.h"

namespace qa {

// Whether `run` ended with a signal, or with an exit code other than 0 (allow) and 2 (block).
bool HasUnexpectedExit(const HookRun& run);

// Whether `run` exited with 2 because its interpreter did, as a shell does on a syntax error, and
// not to block. A diagnostic about a file in `sandbox_root` that `command` does not name is the
// output of a hook that lints that file, and does not count.
bool HasInterpreterError(const HookRun& run, const std::vector<std::string>& command,
                         const std::filesystem::path& sandbox_root);

}  // namespace qa
