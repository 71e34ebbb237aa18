// YAML scenarios as the lane of this process.
#pragma once

#include "scenario/registry.h"
#include "yaml/scenario_file.h"

namespace qa::cli {

inline constexpr const char* kYamlLane = "yaml";

// Its scenarios are the Declarations() for as long as it lives.
class YamlLane {
 public:
  // `source` replaces the model of each. Throws InputError.
  explicit YamlLane(const std::vector<std::string>& places,
                    std::optional<yaml::ModelSource> source = {});
  YamlLane(const YamlLane&) = delete;
  YamlLane& operator=(const YamlLane&) = delete;
  ~YamlLane() { Declarations().clear(); }

  const yaml::ScenarioSpec& scenario_of(const ScenarioTest& test) const;

 private:
  std::vector<yaml::ScenarioSpec> scenarios_;
};

}  // namespace qa::cli
