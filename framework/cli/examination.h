// What `qa-lanes doctor` finds out about a target and about the caller's environment.
#pragma once

#include <string>
#include <vector>

#include "target/catalog.h"

namespace qa::cli {

enum class Health {
  kWorks,      // It completed a trial turn.
  kInstalled,  // No trial turn was asked for, or none can be made from this program.
  kMissing,
  kBroken,  // The trial turn failed, or the target file is wrong.
};

struct Examination {
  std::string name;
  Health health = Health::kInstalled;
  std::string binary;
  std::string version;
  std::string detail;  // What went wrong, or the command that installs it.
};

enum class Depth { kVersion, kTrialTurn };

// Runs the agent only inside a sandbox, against the scripted model.
Examination Examine(const Target& target, const Installation& installation, Depth depth);

struct MisleadingVariable {
  std::string name;
  std::string effect;  // What it would have done to an agent that inherited it.
};

// Sorted by name. It holds no value: even a proxy's URL can have a password in it.
std::vector<MisleadingVariable> MisleadingVariables(const std::vector<Target>& targets);

}  // namespace qa::cli
