// The page is page/report.html. This file gives it its data: the verdict as plain JSON, and the
// grid and each attempt's parts on a shelf. page/types.js describes them.
#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "report/attempt_detail.h"
#include "report/coverage.h"
#include "report/grid.h"
#include "report/matrices.h"
#include "report/reports.h"
#include "report/shelf.h"
#include "report/summary.h"
#include "report/text.h"

namespace qa::report {

extern const char* const kPageSource;  // CMakeLists.txt makes it.

namespace {

// With no "<" in it, nothing in the data can end the element or start a comment.
std::string DataElement(const std::string& id, const Json& value) {
  const std::string json = Dump(value);
  std::string element = fmt::format(R"(<script type="application/json" id="{}">)", id);
  std::size_t from = 0;
  for (std::size_t at = json.find('<'); at != std::string::npos; at = json.find('<', from)) {
    element.append(json, from, at - from).append("\\u003c");
    from = at + 1;
  }
  return element.append(json, from).append("</script>\n");
}

std::size_t IndexOf(const MergedRun& run, const ScenarioHistory* scenario) {
  return static_cast<std::size_t>(scenario - run.scenarios.data());
}

// Gives each attempt in `scenarios` the number of its `part`, the worst outcomes first, until the
// shelf has grown by `budget` or `read` returns null. Returns how many attempts got none.
std::size_t Shelve(const MergedRun& run, const char* part, std::size_t budget,
                   const std::function<Json(const Record&)>& read, Shelf& shelf, Json& scenarios) {
  const std::size_t limit = shelf.bytes() + budget;
  std::size_t refused = 0;
  for (const ScenarioHistory* scenario : WorstFirst(run)) {
    if (scenario->missing()) continue;
    for (std::size_t attempt = scenario->attempts.size(); attempt-- > 0;) {
      const Json content =
          refused == 0 && shelf.bytes() < limit ? read(scenario->attempts[attempt]) : Json();
      if (content.is_null()) {
        ++refused;
      } else {
        scenarios[IndexOf(run, scenario)]["attempts"][attempt][part] = shelf.add(content);
      }
    }
  }
  shelf.close_block();
  return refused;
}

bool IsShownWithItsScenario(const Json& section) {
  const Json kind = section.is_object() ? section.value("kind", Json()) : Json();
  return kind == "table" || kind == "samples" || kind == "picture";
}

Json ScenarioOverview(const ScenarioHistory& scenario) {
  Json attempts = Json::array();
  for (const Record& record : scenario.attempts) {
    attempts.push_back(
        {{"outcome", ToString(record.result.outcome)}, {"folder", record.folder.string()}});
  }
  Json overview = {
      {"name", scenario.name},
      {"lane", scenario.lane},
      {"standing", NameOf(StandingOf(scenario))},
      {"why", Excerpt(Explanation(scenario), 500)},
      {"duration_ms", scenario.last().duration_ms},
      {"has_sections", std::ranges::any_of(scenario.last().sections, IsShownWithItsScenario)},
      {"deciding", scenario.deciding},
      {"attempts", scenario.missing() ? Json::array() : std::move(attempts)}};
  if (scenario.missing()) overview["rerun"] = scenario.last().rerun;
  return overview;
}

Json GridData(const MergedRun& run) {
  Json data;
  for (const char* list : {"scenarios", "columns", "rows"}) data[list] = Json::array();
  for (const ScenarioHistory& scenario : run.scenarios) {
    data["scenarios"].push_back(ScenarioOverview(scenario));
  }
  const Grid grid = GridOf(run);
  for (const std::string& name : grid.columns) {
    data["columns"].push_back(
        {{"name", name}, {"version", name.empty() ? "" : run.targets.at(name).version}});
  }
  for (const GridRow& row : grid.rows) {
    Json cells = Json::array();
    for (const ScenarioHistory* cell : row.cells) {
      cells.push_back(cell == nullptr ? Json() : Json(IndexOf(run, cell)));
    }
    data["rows"].push_back({{"lane", row.lane}, {"name", row.name}, {"cells", std::move(cells)}});
  }
  return data;
}

Json Overview(const MergedRun& run, const Verdict& verdict) {
  Json overview = {{"verdict", NameOf(verdict.decision)},
                   {"counts", CountsLine(run, verdict)},
                   {"reasons", ReasonLines(verdict)},
                   {"notes", verdict.notes},
                   {"tables", Json::array()},
                   {"run", run.id}};
  for (const MatrixTable& matrix : MatricesOf(run)) overview["tables"].push_back(matrix.table);
  if (!run.targets.empty()) overview["tables"].push_back(CoverageTable(run));
  return overview;
}

}  // namespace

std::string HtmlReport(const MergedRun& run, const Verdict& verdict, PageBudget budget) {
  Json overview = Overview(run, verdict);
  Json grid = GridData(run);
  Shelf shelf;
  const auto shelve = [&](const char* part, std::string_view what, std::size_t bytes,
                          const std::function<Json(const Record&)>& read) {
    const std::size_t refused = Shelve(run, part, bytes, read, shelf, grid["scenarios"]);
    if (refused == 0) return;
    overview["notes"].push_back(
        fmt::format("this page holds the {} of the worst outcomes; those of {} are only in the "
                    "evidence folders",
                    what, Counted(refused, "attempt")));
  };
  shelve("record", "witnesses and receipts", budget.record_bytes, RecordDetail);
  std::size_t bytes_read = 0;
  shelve("trace", "timelines and output", budget.trace_bytes, [&](const Record& record) {
    if (bytes_read >= budget.read_bytes) return Json();
    Trace trace = ReadTrace(record.folder);
    bytes_read += trace.bytes_read;
    return std::move(trace.content);
  });
  overview["grid"] = shelf.add(grid);
  shelf.close_block();

  constexpr std::string_view kPlace = "<!-- data -->\n";
  std::string page = kPageSource;
  return page.replace(page.find(kPlace), kPlace.size(),
                      DataElement("overview", overview) + shelf.elements());
}

}  // namespace qa::report
