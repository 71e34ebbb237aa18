// Asks lane programs which scenarios they hold.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace qa::cli {

// One scenario, on all the chosen targets.
struct ListedScenario {
  std::string name;  // Without a target.
  std::string file;
  int line = 0;
  std::vector<std::string> targets;  // Those on which it runs.
  std::vector<std::string> needs;
  std::vector<std::string> tags;
  // The other targets, each with the reason.
  std::map<std::string, std::string> not_applicable;
  std::map<std::string, std::string> skipped;

  // Whether no chosen target can serve it.
  bool out_of_reach() const {
    return targets.empty() && (!not_applicable.empty() || !skipped.empty());
  }
};

struct ListedLane {
  std::string name;
  std::vector<ListedScenario> scenarios;
};

// `place` is a lane's program, a build folder that has lanes, or YAML scenarios or their folder.
// Throws InputError.
std::vector<ListedLane> ListLanes(const std::filesystem::path& place);

}  // namespace qa::cli
