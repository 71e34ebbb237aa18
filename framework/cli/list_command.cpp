#include <algorithm>
#include <memory>

#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/lane_listing.h"
#include "qa/json_pattern.h"
#include "qa/mock/json.h"
#include "report/text.h"

namespace qa::cli {
namespace {

std::string CommaList(const std::vector<std::string>& words) {
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string TargetsCell(const ListedScenario& scenario) {
  if (scenario.out_of_reach()) return "out of reach";
  return scenario.targets.empty() ? "no target" : CommaList(scenario.targets);
}

std::vector<std::string> GapLines(const ListedScenario& scenario) {
  std::vector<std::string> lines;
  lines.reserve(scenario.not_applicable.size() + scenario.skipped.size());
  for (const auto& [target, why] : scenario.not_applicable)
    lines.push_back(fmt::format("does not apply to {}: {}", target, why));
  for (const auto& [target, why] : scenario.skipped) lines.push_back("skipped: " + why);
  return lines;
}

constexpr const char* kNoScenarios = "No scenarios. An opt-in lane has them when QA_WITH names it.";

std::string LaneAsText(const ListedLane& lane) {
  std::size_t width = 0;
  for (const ListedScenario& scenario : lane.scenarios)
    width = std::max(width, scenario.name.size());
  std::string text =
      fmt::format("{}: {}\n", lane.name, report::Counted(lane.scenarios.size(), "scenario"));
  if (lane.scenarios.empty()) text += fmt::format("  {}\n", kNoScenarios);
  for (const ListedScenario& scenario : lane.scenarios) {
    text += fmt::format("  {:<{}}  {}\n", scenario.name, width, TargetsCell(scenario));
    for (const std::string& line : GapLines(scenario))
      text += fmt::format("      {}\n", report::OneLine(line));
  }
  return text;
}

// Inside a code span in a table, only these two have a meaning.
std::string CodeSpans(std::vector<std::string> words) {
  for (std::string& word : words) {
    word = report::OneLine(word);
    std::ranges::replace(word, '`', '\'');
    for (std::size_t at = 0; (at = word.find('|', at)) != std::string::npos; at += 2)
      word.insert(at, 1, '\\');
    word = fmt::format("`{}`", word);
  }
  return CommaList(words);
}

std::string TargetsAsMarkdown(const ListedScenario& scenario) {
  std::string cell = scenario.targets.empty() ? TargetsCell(scenario) : CodeSpans(scenario.targets);
  if (!scenario.not_applicable.empty())
    cell += "; does not apply to " + CodeSpans(KeysOf(scenario.not_applicable));
  if (!scenario.skipped.empty()) cell += "; skipped on " + CodeSpans(KeysOf(scenario.skipped));
  return cell;
}

std::string LaneAsMarkdown(const ListedLane& lane) {
  std::string text = fmt::format("## {}\n\n", CodeSpans({lane.name}));
  if (lane.scenarios.empty()) return text + kNoScenarios + "\n";
  text += "| Scenario | Targets | Needs | Tags |\n|---|---|---|---|\n";
  for (const ListedScenario& scenario : lane.scenarios) {
    text += fmt::format("| {} | {} | {} | {} |\n", CodeSpans({scenario.name}),
                        TargetsAsMarkdown(scenario), CodeSpans(scenario.needs),
                        CodeSpans(scenario.tags));
  }
  return text;
}

Json LanesAsJson(const std::vector<ListedLane>& lanes) {
  Json listed = Json::array();
  for (const ListedLane& lane : lanes) {
    Json scenarios = Json::array();
    for (const ListedScenario& scenario : lane.scenarios) {
      scenarios.push_back(
          {{"name", scenario.name},
           {"file", scenario.file},
           {"line", scenario.line},
           {"targets", scenario.targets},
           {"needs", scenario.needs},
           {"tags", scenario.tags},
           {"not_applicable", scenario.not_applicable},
           {"skipped", scenario.skipped},
           {"out_of_reach", scenario.out_of_reach() ? CommaList(GapLines(scenario)) : ""}});
    }
    listed.push_back({{"name", lane.name}, {"scenarios", scenarios}});
  }
  return {{"schema", 1}, {"lanes", listed}};
}

struct ListArguments {
  std::vector<std::string> places;
  bool json = false;
  bool markdown = false;
};

int RunList(ListArguments arguments) {
  if (arguments.json && arguments.markdown) throw InputError("give --json or --markdown, not both");
  if (arguments.places.empty())
    arguments.places = {std::filesystem::is_directory("build") ? "build" : "."};
  std::vector<ListedLane> lanes;
  for (const std::string& place : arguments.places)
    std::ranges::move(ListLanes(place), std::back_inserter(lanes));
  if (arguments.json) {
    fmt::print("{}\n", Dump(LanesAsJson(lanes), 2));
    return 0;
  }
  std::vector<std::string> sections(lanes.size());
  std::ranges::transform(lanes, sections.begin(), arguments.markdown ? LaneAsMarkdown : LaneAsText);
  fmt::print("{}", Printable(fmt::format("{}", fmt::join(sections, "\n"))));
  return 0;
}

}  // namespace

Command ListCommand() {
  const auto arguments = std::make_shared<ListArguments>();
  return {"list",
          "List scenarios by lane and target, as QA_TARGETS and QA_WITH choose them",
          {{"PLACE", &arguments->places,
            "Build folders, lanes' programs or YAML scenarios (default: build, or .)"},
           {"--json", &arguments->json, "Print JSON"},
           {"--markdown", &arguments->markdown, "Print a Markdown table for each lane"}},
          [arguments] { return RunList(*arguments); }};
}

}  // namespace qa::cli
