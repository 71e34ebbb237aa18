#include <memory>

#include "base/files.h"
#include "base/settings.h"
#include "base/text.h"
#include "base/yaml_extension.h"
#include "cli/command.h"
#include "cli/lane_listing.h"
#include "qa/errors.h"
#include "ui/ui.h"

namespace qa::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListOfPrograms = "qa-lanes-programs.txt";

// Those on which it is SKIPPED too, since such a run says how to bring it within reach.
std::vector<std::string> TargetsToOffer(const ListedScenario& scenario) {
  std::vector<std::string> targets = scenario.targets;
  for (const auto& [target, why] : scenario.skipped) targets.push_back(target);
  if (targets.empty() && scenario.not_applicable.empty()) targets.emplace_back();
  return targets;
}

void GiveCommand(ui::Launchable& scenario, const fs::path& source) {
  scenario.takes_model = fs::is_directory(source) || HasYamlExtension(source);
  if (!scenario.takes_model) {
    scenario.command = {fs::absolute(source), "--gtest_filter=" + scenario.name()};
    return;
  }
  // With its target, since the name alone also selects the scenario's control.
  scenario.command = {fs::read_symlink("/proc/self/exe"),
                      "run",
                      fs::absolute(scenario.file),
                      "--only",
                      scenario.name(),
                      "--target",
                      scenario.target};
}

// A build folder is asked program by program, to learn which of them holds a scenario.
std::vector<ui::Launchable> LaunchablesIn(const fs::path& place) {
  std::vector<std::string> sources = SplitList(ReadFile(place / kListOfPrograms), "\n");
  if (sources.empty()) sources = {place};
  std::vector<ui::Launchable> all;
  for (const std::string& source : sources) {
    for (const ListedLane& lane : ListLanes(source)) {
      for (const ListedScenario& scenario : lane.scenarios) {
        for (const std::string& target : TargetsToOffer(scenario))
          GiveCommand(
              all.emplace_back(ui::Launchable{lane.name, scenario.name, target, scenario.file}),
              source);
      }
    }
  }
  return all;
}

struct UiArguments {
  std::vector<std::string> places;
  int port = 0;
};

int RunUi(UiArguments arguments) {
  RefuseMisspeltVariables();
  if (arguments.port < 0 || arguments.port > 65535)
    throw InputError("--port must be from 0 to 65535");
  if (arguments.places.empty()) arguments.places = {fs::is_directory("build") ? "build" : "."};
  const fs::path first = arguments.places.front();
  ui::ServePage(
      {.places = {arguments.places.begin(), arguments.places.end()},
       .list = LaunchablesIn,
       .evidence_root = fs::exists(first / kListOfPrograms) ? first / "evidence" : "qa-evidence",
       .port = arguments.port});
  return 0;
}

}  // namespace

Command UiCommand() {
  const auto arguments = std::make_shared<UiArguments>();
  return {"ui",
          "Serve a page that runs scenarios, shows them as they run and steps through them",
          {{"PLACE", &arguments->places,
            "Build folders, lanes' programs, YAML files or their folders (default: build, or .)"},
           {"--port", &arguments->port, "On 127.0.0.1 (default: any free one)", "PORT"}},
          [arguments] { return RunUi(*arguments); }};
}

}  // namespace qa::cli
