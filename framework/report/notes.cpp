#include "report/notes.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "report/matrices.h"
#include "report/mutation_notes.h"
#include "report/text.h"

namespace qa::report {

std::vector<std::string> SectionNotes(const MergedRun& run) {
  std::map<std::string, std::vector<std::string>> noted;
  std::map<std::string, bool> rules;
  for (const ScenarioHistory& scenario : run.scenarios) {
    for (const Json& section : scenario.last().sections) {
      if (!section.is_object() || !section.value("title", Json()).is_string()) continue;
      const Json kind = section.value("kind", Json());
      if (kind == "note") noted[section["title"]].push_back(scenario.name);
      if (kind != "rules" || !section.contains("matched")) continue;
      for (const auto& rule : section["matched"].items()) rules[rule.key()] |= rule.value() == true;
    }
  }
  std::vector<std::string> notes;
  for (const MatrixTable& matrix : MatricesOf(run)) notes.push_back(matrix.summary);
  for (const auto& [title, names] : noted)
    notes.push_back(OneLine(fmt::format("{}: {}", title, fmt::join(names, ", ")), 1000));
  std::ranges::move(MutationNotes(run), std::back_inserter(notes));
  for (const auto& [rule, matched] : rules) {
    if (!matched)
      notes.push_back("this allow-list rule matched nothing in this run: " + OneLine(rule));
  }
  return notes;
}

}  // namespace qa::report
