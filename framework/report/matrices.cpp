#include "report/matrices.h"

#include <algorithm>
#include <cstring>
#include <set>

#include <fmt/ranges.h>

#include "base/pattern.h"
#include "base/text.h"
#include "qa/json_pattern.h"
#include "report/text.h"
#include "report/verdict.h"

namespace qa::report {
namespace {

// The scenarios of each row, by the row's line in its file.
using MatrixRows = std::map<int, std::vector<const ScenarioHistory*>>;

const Json* MatrixRowOf(const ScenarioHistory& scenario) {
  const auto row = scenario.last().sections.find("matrix");
  if (row == scenario.last().sections.end() || !row->is_object()) return nullptr;
  const bool whole =
      row->value("kind", Json()) == "matrix_row" && row->value("title", Json()).is_string() &&
      row->value("columns", Json()).is_array() && row->value("cells", Json()).is_array() &&
      row->value("line", Json()).is_number_integer();
  return whole ? &*row : nullptr;
}

// The witness that failed, or else the last, which the others lead up to; or else why there is
// none.
std::string WitnessLine(const ScenarioHistory& scenario) {
  const std::vector<WitnessRecord>& witnesses = scenario.last().witnesses;
  if (witnesses.empty()) return OneLine(scenario.last().reason);
  const auto failed = std::ranges::find(witnesses, false, &WitnessRecord::held);
  const WitnessRecord& shown = failed == witnesses.end() ? witnesses.back() : *failed;
  return OneLine(fmt::format("{}: {} ({})", shown.name, Excerpt(Dump(shown.observed), 140),
                             std::filesystem::path(shown.location).filename().string()));
}

const ScenarioHistory* WorstOf(const std::vector<const ScenarioHistory*>& scenarios) {
  return std::ranges::min(scenarios, {}, [](const auto* each) { return StandingOf(*each); });
}

Json CellsWithOutcomes(const std::vector<const ScenarioHistory*>& scenarios,
                       const std::set<std::string>& hosts) {
  Json cells = MatrixRowOf(*scenarios.front())->at("cells");
  for (const std::string& host : hosts) {
    std::vector<const ScenarioHistory*> there = scenarios;
    std::erase_if(there,
                  [&](const auto* each) { return !each->target.empty() && each->target != host; });
    cells.push_back(there.empty() ? "n/a" : LabelOf(StandingOf(*WorstOf(there))));
  }
  cells.push_back(WitnessLine(*WorstOf(scenarios)));
  return cells;
}

// "1.10" for "1.10.2", also inside other text.
std::string MinorOf(const std::string& version) {
  const std::optional<Match> minor = Pattern(R"((\d+\.\d+)\.\d)").find(version);
  return minor ? minor->value() : version;
}

// Which minor versions of the host the package admits, and no row was driven on.
std::string DescribeWindow(const Json& window, const std::set<std::string>& driven) {
  const std::string subject = TextAt(window, "/package") + " " + TextAt(window, "/range");
  if (!At(window, "/versions").is_array())
    return "; it admits " + subject +
           ", whose versions are not known: " + Excerpt(TextAt(window, "/unlisted"));
  std::set<std::string> admitted;
  for (const Json& version : window.at("versions")) admitted.insert(MinorOf(TextAt(version, "")));
  std::vector<std::string> left;
  std::ranges::set_difference(admitted, driven, std::back_inserter(left));
  std::ranges::sort(
      left, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return fmt::format("; it admits {} of {}, {}",
                     Counted(static_cast<int>(admitted.size()), "minor version"), subject,
                     left.empty() ? "and each has a run" : "with no run on " + Listed(left));
}

std::string DescribeWindows(const MatrixRows& rows) {
  std::map<Json, std::set<std::string>> driven;
  for (const auto& [line, scenarios] : rows) {
    for (const ScenarioHistory* scenario : scenarios) {
      const Result& result = scenario->last();
      const auto window =
          std::ranges::find(result.observations, "admitted hosts", &Observation::name);
      if (window == result.observations.end()) continue;
      std::set<std::string>& minors = driven[window->observed];
      if (result.outcome == Outcome::kPass || result.outcome == Outcome::kFail)
        minors.insert(MinorOf(result.target.version));
    }
  }
  std::string text;
  for (const auto& [window, minors] : driven) text += OneLine(DescribeWindow(window, minors), 1000);
  return text;
}

MatrixTable Tabulate(const MergedRun& run, const MatrixRows& rows) {
  std::set<std::string> hosts;
  int driven = 0;
  int untested = 0;
  for (const auto& [line, scenarios] : rows) {
    std::set<Outcome> outcomes;
    for (const ScenarioHistory* scenario : scenarios) {
      if (!scenario->target.empty()) hosts.insert(scenario->target);
      outcomes.insert(scenario->outcome());
    }
    driven += outcomes.contains(Outcome::kPass) || outcomes.contains(Outcome::kFail);
    untested += outcomes.contains(Outcome::kUntested);
  }
  std::vector<std::string> window;
  window.reserve(hosts.size());
  for (const std::string& host : hosts)
    window.push_back(OneLine(host + " " + run.targets.at(host).version));
  const Json& first = *MatrixRowOf(*rows.begin()->second.front());
  const Json in_file = first.value("rows_in_file", Json(rows.size()));
  const std::string summary =
      fmt::format("{}: {} discovered / {} rows driven / {} untested{}{}{}",
                  OneLine(first.at("title").get<std::string>()), rows.size(), driven, untested,
                  in_file == rows.size() ? "" : ", of " + OneLine(Dump(in_file)) + " in the file",
                  hosts.empty() ? "" : ", on ", fmt::join(window, ", "));

  Json table = {{"kind", "table"}, {"title", summary}, {"columns", first.at("columns")}};
  if (hosts.empty()) {
    hosts.insert("");
    window.emplace_back("Outcome");
  }
  for (const std::string& host : window) table["columns"].push_back(host);
  table["columns"].push_back("Witnessed");
  for (const auto& [line, scenarios] : rows)
    table["rows"].push_back(CellsWithOutcomes(scenarios, hosts));
  return {summary + DescribeWindows(rows), std::move(table)};
}

}  // namespace

std::vector<MatrixTable> MatricesOf(const MergedRun& run) {
  std::map<std::string, MatrixRows> lanes;
  for (const ScenarioHistory& scenario : run.scenarios) {
    if (const Json* row = MatrixRowOf(scenario))
      lanes[scenario.lane][row->at("line")].push_back(&scenario);
  }
  std::vector<MatrixTable> tables;
  tables.reserve(lanes.size());
  for (const auto& [lane, rows] : lanes) tables.push_back(Tabulate(run, rows));
  return tables;
}

}  // namespace qa::report
