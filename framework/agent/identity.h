#pragma once

#include <filesystem>

#include "evidence/result.h"
#include "evidence/run.h"
#include "qa/wait.h"
#include "target/catalog.h"

namespace qa {

// The target's version, which it is asked for in a sandbox of its own, and the digest of its binary
// or, for a script, of the package that holds it. Both are kept in the run's cache until the binary
// changes.
TargetRecord Identify(const Target& target, const Installation& installation, const Run& run,
                      Waiter& waiter);

}  // namespace qa
