#include "scenario/spelling.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/settings.h"
#include "base/text.h"
#include "process/capture.h"
#include "qa/json_pattern.h"
#include "qa/lane.h"
#include "scenario/listing.h"
#include "scenario/registry.h"

namespace qa {
namespace {

// qa_add_lane() writes the list, for a multi-configuration build in a folder below the top.
std::vector<std::string> ProgramsOfTheBuild() {
  const std::filesystem::path build = internal::Lane().build_folder;
  std::string list = ReadFile(build / "qa-lanes-programs.txt");
  for (const auto& entry : Entries(build)) list += ReadFile(entry.path() / "qa-lanes-programs.txt");
  return SplitList(list, "\n");
}

Json NamesKnownTo(const std::string& program) {
  if (access(program.c_str(), X_OK) != 0) return {};
  const std::string out =
      caller::Capture({"env", fmt::format("{}=names", kListVariable), program}).out;
  // A lane's own main() may print too.
  const std::vector<Json> lines =
      JsonLines(std::string_view(out).substr(std::min(out.find("{\"variables\":"), out.size())));
  return lines.empty() ? Json() : lines.front();
}

void RefuseWhatIsNotAmong(const Json& known) {
  RefuseMisspeltVariables(known.at("variables"));
  const std::set<std::string> distinct = known.at("words");
  const std::vector<std::string> words(distinct.begin(), distinct.end());
  for (const std::string& word : SplitList(Variable("QA_WITH"))) {
    if (distinct.contains(word)) continue;
    throw InputError(
        fmt::format("QA_WITH has {}, which is none of the words that the lanes know ({}){}",
                    Dump(word), Listed(words), DidYouMean(word, words)));
  }
}

}  // namespace

Json KnownNames(const Catalog& catalog) {
  const internal::LaneSettings& lane = internal::Lane();
  std::vector<std::string> words =
      SplitList(ReadFile(lane.build_folder + "/CMakeFiles/qa-lanes-names.txt"));
  words.push_back(lane.name);
  for (const internal::Declaration& declaration : Declarations()) {
    if (!declaration.options.opt_in.empty()) words.push_back(declaration.options.opt_in);
  }
  return {{"variables", catalog.binary_variables()}, {"words", words}};
}

void CheckSpelling(const Catalog& catalog) {
  Json known = KnownNames(catalog);
  const std::vector<std::string> programs = ProgramsOfTheBuild();
  // Asking takes time, so the next lane is asked only while there is something to refuse.
  for (std::size_t asked = 0;; ++asked) {
    try {
      return RefuseWhatIsNotAmong(known);
    } catch (const InputError&) {
      if (asked == programs.size()) throw;
    }
    const Json more = NamesKnownTo(programs[asked]);
    for (const auto& [kind, names] : more.items())
      known[kind].insert(known[kind].end(), names.begin(), names.end());
  }
}

}  // namespace qa
