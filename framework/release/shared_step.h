// Work that is done once for a run, by whichever row first needs it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "evidence/result.h"

namespace qa {

// Thrown by a step that failed in a way that decides the whole run.
struct Obstructed {
  Obstacle obstacle;
  std::string cause;
};

// Runs `step` under a lock, with an empty folder that lasts as long as the run, unless a row has
// done so under this key. Returns what it returned then. If it threw Obstructed, ends the scenario
// as UNTESTED with that obstacle.
Json OncePerRun(const std::string& key,
                const std::function<Json(const std::filesystem::path&)>& step);

}  // namespace qa
