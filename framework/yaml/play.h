// Runs a YAML scenario as the body of the current attempt.
#pragma once

#include <map>

#include "yaml/scenario_file.h"

namespace qa::yaml {

// What a scenario's witnesses look at, once its turns have ended.
struct Played {
  Json placeholders;
  std::vector<const Turn*> turns;
  std::map<std::string, const mock::Conversation*> conversations;  // The main one's name is "".
  std::map<std::string, const McpServer*> servers;
  std::multimap<std::string, const Hook*> hooks;
};

void Play(const ScenarioSpec& scenario);

void Examine(const WitnessSpec& witness, const Played& played, const std::filesystem::path& folder);
// After the turns of a control. Leaves it UNTESTED if it shows no difference to its scenario.
void RequireControlToDiffer(const ScenarioSpec& control, const Played& played);

// It points into `scenario`.
internal::Declaration DeclarationOf(const ScenarioSpec& scenario);

}  // namespace qa::yaml
