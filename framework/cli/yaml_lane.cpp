#include "cli/yaml_lane.h"

#include "qa/lane.h"
#include "yaml/play.h"

namespace qa::cli {

YamlLane::YamlLane(const std::vector<std::string>& places,
                   std::optional<yaml::ModelSource> source) {
  internal::Lane().name = kYamlLane;
  for (const std::filesystem::path& file : yaml::ScenarioFiles(places))
    std::ranges::move(yaml::ReadScenarios(file), std::back_inserter(scenarios_));
  for (yaml::ScenarioSpec& scenario : scenarios_) {
    scenario.source = source.value_or(scenario.source);
    if (source) scenario.options.opt_in.clear();
    Declarations().push_back(DeclarationOf(scenario));
  }
}

const yaml::ScenarioSpec& YamlLane::scenario_of(const ScenarioTest& test) const {
  return scenarios_.at(test.declaration - Declarations().data());
}

}  // namespace qa::cli
