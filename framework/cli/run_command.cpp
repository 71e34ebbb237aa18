#include <fmt/core.h>

#include "attempt/snapshots.h"
#include "base/settings.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/yaml_lane.h"
#include "runner/batch.h"
#include "scenario/lane_defects.h"
#include "yaml/play.h"

namespace qa::cli {
namespace {

struct RunArguments {
  std::vector<std::string> places;
  std::string targets;
  std::vector<std::string> only;
  std::string model;
  std::string known_defects;
  BatchOptions batch;
  bool update = false;
};

std::optional<yaml::ModelSource> SourceNamed(const std::string& word) {
  if (word.empty() || word == "script") return std::nullopt;
  if (word == "cassette") return yaml::ModelSource::kCassette;
  if (word == "live") return yaml::ModelSource::kLive;
  throw InputError(fmt::format("--model is {}; it must be script, cassette or live", Dump(word)));
}

void KeepOnly(const std::vector<std::string>& names, std::vector<ScenarioTest>& tests) {
  const auto selects = [](const std::string& name, const ScenarioTest& test) {
    return (test.assignment.name + "/").starts_with(name + "/") || test.declaration->suite == name;
  };
  for (const std::string& name : names) {
    if (std::ranges::none_of(tests, std::bind_front(selects, name)))
      throw InputError(
          fmt::format("--only {} selects nothing{}", name, DidYouMean(name, DeclaredNames())));
  }
  if (names.empty()) return;
  std::erase_if(tests, [&](const ScenarioTest& test) {
    return std::ranges::none_of(names,
                                [&](const std::string& name) { return selects(name, test); });
  });
}

std::vector<std::string> CommandFor(const Assignment& assignment, const RunArguments& arguments) {
  std::vector<std::string> command = {std::filesystem::read_symlink("/proc/self/exe"), "run",
                                      assignment.place.file, "--only", assignment.name};
  if (!arguments.model.empty()) command.insert(command.end(), {"--model", arguments.model});
  if (!arguments.known_defects.empty())
    command.insert(command.end(),
                   {"--known-defects", std::filesystem::absolute(arguments.known_defects)});
  return command;
}

// Empty if a file cannot be parsed, since that file may declare any name.
std::optional<std::set<std::string>> ListScenarioNames(const std::filesystem::path& directory) {
  std::set<std::string> names;
  try {
    for (const std::filesystem::path& file : yaml::ScenarioFilesBelow(directory)) {
      for (const yaml::ScenarioSpec& scenario : yaml::ReadScenarios(file))
        names.insert(scenario.suite + "." + scenario.name +
                     (scenario.is_control ? "/control" : ""));
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return names;
}

// A suite may span files that this run has not loaded. They are below the directory of `file`,
// unless --known-defects names it; then single scenario files say nothing about their suite.
std::vector<KnownDefect> LoadKnownDefects(const std::string& file, const RunArguments& arguments,
                                          const Catalog& catalog) {
  const auto is_directory = [](const std::string& path) {
    return std::filesystem::is_directory(UserPath(path));
  };
  bool is_listed =
      !arguments.known_defects.empty() && !std::ranges::all_of(arguments.places, is_directory);
  std::optional<std::set<std::string>> names;
  return LaneDefects(file, catalog, [&](const std::string& scenario) {
    if (!std::exchange(is_listed, true))
      names = ListScenarioNames(std::filesystem::absolute(file).parent_path());
    return !names || names->contains(scenario);
  });
}

int RunScenarioFiles(const RunArguments& arguments) {
  if (arguments.update) setenv(kUpdateVariable, "1", 1);
  const YamlLane lane(arguments.places, SourceNamed(arguments.model));
  const BatchRun batch(kYamlLane, arguments.targets);
  std::vector<ScenarioTest> tests = AssignScenarios(batch.catalog(), batch.chosen());
  if (tests.empty())
    throw InputError("every scenario here uses a live model; QA_WITH=live runs those");
  KeepOnly(arguments.only, tests);
  std::map<std::string, std::vector<KnownDefect>> defects;
  std::vector<BatchEntry> entries;
  for (ScenarioTest& test : tests) {
    const yaml::ScenarioSpec& scenario = lane.scenario_of(test);
    const std::filesystem::path beside = scenario.folder() / "known-defects.json";
    const std::string file = arguments.known_defects.empty() && exists(beside)
                                 ? beside.string()
                                 : arguments.known_defects;
    if (!defects.contains(file)) defects[file] = LoadKnownDefects(file, arguments, batch.catalog());
    test.assignment.command = test.assignment.mutant_command =
        CommandFor(test.assignment, arguments);
    entries.push_back(
        {std::move(test.assignment), [&scenario] { yaml::Play(scenario); }, defects[file]});
  }
  return batch.run(entries, arguments.batch);
}

}  // namespace

Command RunCommand() {
  const auto arguments = std::make_shared<RunArguments>();
  return {
      "run",
      "Run YAML scenarios on real agents. Exits as `verdict` does",
      {{"PATH", &arguments->places, "Scenario files, or folders of *.qa.yaml", "", true},
       {"--target", &arguments->targets, "The agents (default: QA_TARGETS, or codex,pi)", "A,B"},
       {"--only", &arguments->only, "Run only this suite or scenario; may be repeated",
        "Suite.Name"},
       {"--repeat", &arguments->batch.repeats,
        "Run each N times, and show how often it passed. The worst result decides", "N"},
       {"--update", &arguments->update, "Accept new and changed snapshots"},
       {"--jobs", &arguments->batch.at_once, "How many run at once (default: one for each core)",
        "N"},
       {"--model", &arguments->model, "Replace each script with a cassette or the live model",
        "script|cassette|live"},
       {"--known-defects", &arguments->known_defects,
        "Default: known-defects.json beside each scenario file", "FILE"}},
      [arguments] { return RunScenarioFiles(*arguments); }};
}

}  // namespace qa::cli
