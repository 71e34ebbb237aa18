#include "report/mutation_notes.h"

#include <map>

#include <fmt/core.h>

#include "report/text.h"

namespace qa::report {

std::vector<std::string> MutationNotes(const MergedRun& run) {
  struct Tried {
    const WitnessRecord* witness = nullptr;
    bool turned = false;
  };
  std::map<std::string, Tried> places;
  for (const ScenarioHistory& scenario : run.scenarios) {
    for (const WitnessRecord& witness : scenario.last().witnesses) {
      if (!witness.turned_by) continue;
      Tried& tried = places.try_emplace(witness.location, Tried{&witness}).first->second;
      tried.turned = tried.turned || witness.turned();
    }
  }
  if (places.empty()) return {};
  std::vector<std::string> notes;
  std::size_t controls = 0;
  for (const auto& [location, tried] : places) {
    if (tried.turned) continue;
    if (tried.witness->is_control()) {
      ++controls;
    } else {
      notes.push_back(OneLine(
          fmt::format("no mutant turned the witness \"{}\" at {}", tried.witness->name, location)));
    }
  }
  const std::size_t unturned = notes.size();
  notes.insert(notes.begin(),
               fmt::format("mutants turned {} of {} witnesses; controls among the rest: {}",
                           places.size() - controls - unturned, places.size(), controls));
  return notes;
}

}  // namespace qa::report
