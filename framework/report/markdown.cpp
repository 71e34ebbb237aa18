#include <algorithm>

#include <fmt/core.h>

#include "report/coverage.h"
#include "report/grid.h"
#include "report/matrices.h"
#include "report/reports.h"
#include "report/summary.h"
#include "report/text.h"

namespace qa::report {
namespace {

// One line that Markdown shows as it is, also in a table's cell.
std::string Escaped(std::string_view text, std::size_t max_bytes = 300) {
  std::string escaped;
  for (const char letter : OneLine(text, max_bytes)) {
    const bool starts_link =
        (letter == '/' && escaped.ends_with(':')) || (letter == '.' && escaped.ends_with("www"));
    if (starts_link || std::string_view("\\`*_[]|~#$").find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    if (letter == '<' || letter == '>') {
      escaped += letter == '<' ? "&lt;" : "&gt;";
    } else {
      escaped += letter;
      if (letter == '&') escaped += "amp;";
    }
  }
  return escaped;
}

std::string Fenced(const std::string& text) {
  std::size_t longest = 2;
  std::size_t current = 0;
  for (const char letter : text) {
    current = letter == '`' ? current + 1 : 0;
    longest = std::max(longest, current);
  }
  return fmt::format("{0}text\n{1}\n{0}\n", std::string(longest + 1, '`'), text);
}

std::string CellText(const Json& value) {
  if (value.is_null()) return "";
  return Escaped(value.is_string() ? value.get<std::string>() : Dump(value));
}

std::string TableRow(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += " " + cell + " |";
  return row + "\n";
}

std::string TableHead(const std::vector<std::string>& columns) {
  return TableRow(columns) + TableRow(std::vector<std::string>(columns.size(), "---"));
}

std::vector<std::string> Cells(const Json& values) {
  std::vector<std::string> cells;
  for (const Json& value : values) cells.push_back(CellText(value));
  return cells;
}

// A heading with entries, which takes no more of them than leave the page within `limit` bytes.
class Chapter {
 public:
  Chapter(std::string& page, std::string heading, std::size_t limit)
      : page_(page), heading_(std::move(heading)), limit_(limit) {}

  void add(const std::string& entry) {
    page_ += std::exchange(heading_, "");
    if (left_out_ == 0 && page_.size() + entry.size() <= limit_) {
      page_ += entry;
    } else {
      ++left_out_;
    }
  }

  void finish() {
    if (left_out_ > 0) page_ += fmt::format("\n{} more did not fit; see report.html.\n", left_out_);
  }

 private:
  std::string& page_;
  std::string heading_;
  std::size_t limit_;
  std::size_t left_out_ = 0;
};

// Each chapter may fill the page up to its percentage, which leaves room for the later ones.
constexpr std::size_t Share(std::size_t percent) { return kLargestMarkdown / 100 * percent; }

void AddSummary(std::string& page, const MergedRun& run, const Verdict& verdict) {
  Chapter summary(page, fmt::format("# QA Lanes: {}\n\n", NameOf(verdict.decision)), Share(5));
  summary.add(CountsLine(run, verdict) + "\n\n");
  for (const std::string& reason : ReasonLines(verdict)) {
    summary.add("- **" + Escaped(reason, 1000) + "**\n");
  }
  for (const std::string& note : verdict.notes)
    summary.add("- Note: " + Escaped(note, 1000) + "\n");
  if (!run.id.empty()) summary.add("- Run: " + Escaped(run.id) + "\n");
  if (!run.targets.empty()) summary.add("- Targets: " + Escaped(TargetsLine(run), 1000) + "\n");
  summary.finish();
}

void AddProblems(std::string& page, const MergedRun& run) {
  const std::vector<const ScenarioHistory*> scenarios = WorstFirst(run);
  Chapter failures(page, "\n## Failures\n", Share(40));
  for (const ScenarioHistory* scenario : scenarios) {
    if (StandingOf(*scenario) != Standing::kFail) break;
    failures.add(
        fmt::format("\n### {}\n\n{}", Escaped(scenario->name), Fenced(Account(*scenario))));
  }
  failures.finish();
  const auto list = [&](Chapter chapter, Standing worst, Standing best) {
    for (const ScenarioHistory* scenario : scenarios) {
      const Standing standing = StandingOf(*scenario);
      if (standing < worst || standing > best) continue;
      chapter.add(fmt::format("- **{}** {}: {}\n", LabelOf(standing), Escaped(scenario->name),
                              Escaped(Explanation(*scenario), 1000)));
    }
    chapter.finish();
  };
  list({page, "\n## Untested\n\n", Share(55)}, Standing::kUntested, Standing::kUntested);
  list({page, "\n## Caveats\n\n", Share(65)}, Standing::kKnown, Standing::kSkipped);
}

void AddCoverage(std::string& page, const MergedRun& run) {
  const Json table = CoverageTable(run);
  if (table.at("rows").empty()) return;
  Chapter chapter(page, "\n## Targets\n\n", Share(70));
  chapter.add(TableHead(Cells(table.at("columns"))));
  for (const Json& row : table.at("rows")) chapter.add(TableRow(Cells(row)));
  chapter.finish();
}

void AddGrid(std::string& page, const MergedRun& run) {
  const Grid grid = GridOf(run);
  if (grid.rows.empty()) return;
  std::vector<std::string> head = {"Lane", "Scenario"};
  for (const std::string& name : grid.columns) {
    head.push_back(name.empty() ? "no target" : Escaped(name));
  }
  Chapter chapter(page, "\n## Scenarios\n\n", Share(80));
  chapter.add(TableHead(head));
  for (const GridRow& row : grid.rows) {
    std::vector<std::string> cells = {Escaped(row.lane), Escaped(row.name)};
    for (const ScenarioHistory* cell : row.cells) {
      const std::string label = cell == nullptr ? "n/a" : LabelOf(StandingOf(*cell));
      cells.push_back(label == "n/a" || label == "PASS" ? label : "**" + label + "**");
    }
    chapter.add(TableRow(cells));
  }
  chapter.finish();
}

bool IsTable(const Json& section) {
  const auto has_list = [&](const char* key) {
    return section.contains(key) && section.at(key).is_array();
  };
  return has_list("columns") && has_list("rows") && !section.at("columns").empty() &&
         section.value("kind", Json()) == "table";
}

void AddTables(std::string& page, const MergedRun& run) {
  Chapter tables(page, "\n## Tables\n", Share(99));
  const auto add = [&](const std::string& title, const Json& table) {
    tables.add(fmt::format("\n### {}\n\n{}", title, TableHead(Cells(table.at("columns")))));
    for (const Json& row : table.at("rows")) tables.add(TableRow(Cells(row)));
  };
  for (const MatrixTable& matrix : MatricesOf(run)) add(Escaped(matrix.summary), matrix.table);
  for (const ScenarioHistory* scenario : WorstFirst(run)) {
    for (const auto& [key, section] : scenario->last().sections.items()) {
      if (!IsTable(section)) continue;
      add(fmt::format("{} ({})", CellText(section.value("title", Json(key))),
                      Escaped(scenario->name)),
          section);
    }
  }
  tables.finish();
}

}  // namespace

std::string MarkdownReport(const MergedRun& run, const Verdict& verdict) {
  std::string page;
  AddSummary(page, run, verdict);
  AddProblems(page, run);
  AddCoverage(page, run);
  AddGrid(page, run);
  AddTables(page, run);
  return page;
}

}  // namespace qa::report
