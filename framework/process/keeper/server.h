#pragma once

#include <optional>

#include "base/files.h"
#include "process/keeper/landlock/confinement.h"
#include "process/keeper/mounts.h"
#include "process/keeper/outside_paths.h"

namespace qa::keeper {

struct Setup {
  Descriptor owner;                        // A pidfd of the test process.
  Descriptor outer_proc;                   // /proc as the test process sees it.
  Descriptor network;                      // Empty without namespaces.
  std::optional<Mounts> mounts;            // With namespaces.
  std::optional<OutsidePaths> outside;     // Without.
  std::optional<Confinement> confinement;  // Under the tier landlock.
};

enum class Ending { kOwnerLives, kOwnerDied };

// Answers the requests of channel.h until the test process finishes or dies, and then cleans up.
Ending Serve(Setup setup);

}  // namespace qa::keeper
