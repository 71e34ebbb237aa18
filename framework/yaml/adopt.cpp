// Declares YAML scenarios as any others.
#include <list>

#include "qa/lane.h"
#include "yaml/play.h"

namespace qa {
namespace {

class YamlTest : public internal::Bound<testing::Test, const yaml::ScenarioSpec*> {
 public:
  using Bound::Bound;

 private:
  void ScenarioBody() override { yaml::Play(*param()); }
};

}  // namespace

internal::Declaration yaml::DeclarationOf(const ScenarioSpec& scenario) {
  const internal::Place place = {scenario.place.file.c_str(), scenario.place.line};
  return {.suite = scenario.suite,
          .name = scenario.name,
          .case_name = scenario.is_control ? "control" : "",
          .place = place,
          .options = scenario.options,
          .register_test = internal::Registration<YamlTest, testing::Test>(scenario.suite.c_str(),
                                                                           place, &scenario),
          .only_on = scenario.targets};
}

void internal::AdoptScenarioFiles() {
  static std::list<yaml::ScenarioSpec> scenarios;
  for (const std::filesystem::path& file : yaml::ScenarioFiles(Lane().scenario_files)) {
    for (yaml::ScenarioSpec& scenario : yaml::ReadScenarios(file))
      Declare(DeclarationOf(scenarios.emplace_back(std::move(scenario))));
  }
}

}  // namespace qa
