#include "cli/lane_listing.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include <fmt/core.h>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml_extension.h"
#include "cli/yaml_lane.h"
#include "drivers/drivers.h"
#include "qa/json_pattern.h"
#include "scenario/listing.h"

namespace qa::cli {
namespace {

namespace fs = std::filesystem;

// qa_add_lane() writes it.
constexpr const char* kProgramList = "qa-lanes-programs.txt";

// Its stdout and stderr. Listing starts no agent, so it needs no sandbox.
std::string ListingOutput(const fs::path& program) {
  const std::string command = fmt::format("QA_LIST_AS=json timeout 60 {} </dev/null 2>&1",
                                          ShellQuote(fs::absolute(program).string()));
  FILE* pipe = popen(command.c_str(), "re");
  if (pipe == nullptr) ThrowErrno("cannot run " + program.string());
  std::string output;
  std::array<char, 4096> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), pipe))
    output.append(buffer.data(), size);
  pclose(pipe);
  return output;
}

void AddInstance(const Json& instance, ListedLane& lane) {
  const std::string target = instance.at("target");
  std::string name = instance.at("name");
  if (!target.empty()) name.erase(name.rfind('/'));
  auto scenario = std::ranges::find(lane.scenarios, name, &ListedScenario::name);
  if (scenario == lane.scenarios.end()) {
    std::vector<std::string> tags = instance.at("labels");
    std::erase(tags, lane.name);
    std::erase(tags, "on:" + target);
    scenario = lane.scenarios.insert(
        scenario, {.name = name,
                   .file = instance.at("file"),
                   .line = instance.at("line"),
                   .needs = instance.at("needs"),
                   .tags = tags,
                   .not_applicable = instance.value("not_applicable", Json::object())});
  }
  if (target.empty()) return;
  if (const std::string why = instance.at("out_of_reach"); why.empty()) {
    scenario->targets.push_back(target);
  } else {
    scenario->skipped[target] = why;
  }
}

ListedLane LaneOf(const Json& listing) {
  ListedLane lane{listing.at("lane")};
  for (const Json& instance : listing.at("scenarios")) AddInstance(instance, lane);
  return lane;
}

ListedLane ListScenarioFiles(const fs::path& place) {
  const YamlLane lane({place});
  const Catalog catalog(Installation::AroundThisProgram(), DriverFeatures);
  return LaneOf(JsonListing(AssignScenarios(catalog, catalog.chosen())));
}

ListedLane AskLane(const fs::path& program) {
  if (!fs::is_regular_file(program) || access(program.c_str(), X_OK) != 0) {
    throw InputError(fmt::format("{}: neither a build folder nor a program; is the lane built?",
                                 program.string()));
  }
  const std::string output = ListingOutput(program);
  // A lane's own main() may print too, even in front of the listing on the same line.
  const std::size_t start = std::min(output.find("{\"lane\":"), output.size());
  const std::vector<Json> lines = JsonLines(std::string_view(output).substr(start));
  if (lines.empty() || !lines.front().contains("scenarios")) {
    throw InputError(fmt::format("{} gave no listing: {}", program.string(),
                                 output.empty() ? "it printed nothing" : Excerpt(output, 2000)));
  }
  const Json& listing = lines.front();
  if (listing.value("schema", 1) > 1) {
    throw InputError(fmt::format("{} was built with a newer QA Lanes; list it with that qa-lanes",
                                 program.string()));
  }
  return LaneOf(listing);
}

}  // namespace

std::vector<ListedLane> ListLanes(const fs::path& place) {
  if (HasYamlExtension(place)) return {ListScenarioFiles(place)};
  if (!fs::is_directory(place)) return {AskLane(place)};
  if (!fs::exists(place / kProgramList) && !yaml::ScenarioFilesBelow(place).empty())
    return {ListScenarioFiles(place)};
  std::vector<ListedLane> lanes;
  for (const std::string& program : SplitList(ReadFile(place / kProgramList), "\n"))
    lanes.push_back(AskLane(program));
  if (lanes.empty()) {
    throw InputError(fmt::format(
        "{} has no {} and no *.qa.yaml: name the top build folder of a project that calls "
        "qa_add_lane(), lanes' programs or scenario files",
        place.string(), kProgramList));
  }
  return lanes;
}

}  // namespace qa::cli
