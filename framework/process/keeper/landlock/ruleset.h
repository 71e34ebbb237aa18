#pragma once

#include "base/files.h"
#include "process/keeper/landlock/path_rules.h"

namespace qa::keeper {

// Throws Refusal unless the kernel has Landlock ABI 2 or later.
void RequireLandlock();

// A Landlock ruleset that allows `grants` and nothing else. It uses ABI 2 on every kernel, so that
// a scenario has the same outcome on all of them.
Descriptor CreateRuleset(const Grants& grants);

// Restricts the calling thread, and every process that it starts from now on.
void EnforceRuleset(const Descriptor& ruleset);

}  // namespace qa::keeper
