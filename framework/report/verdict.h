// The verdict of a run. docs/verdict.md has the table.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "report/merge.h"

namespace qa::report {

enum class Decision { kShip, kShipWithCaveats, kInconclusive, kBlocked, kDoNotShip };

// How a scenario stands in the verdict, worst first. All between kUntested and kPass are caveats.
enum class Standing { kFail, kUntested, kKnown, kFlaky, kSkipped, kPass };

struct Counts {
  std::size_t pass = 0;
  std::size_t fail = 0;
  std::size_t untested = 0;
  std::size_t skipped = 0;
  std::size_t known = 0;  // Among `fail`.
  std::size_t flaky = 0;  // Among `pass`.
};

struct Verdict {
  Decision decision = Decision::kInconclusive;
  int exit_code = 0;
  Counts counts;
  // Each condition of the table that holds and keeps the run from shipping, the deciding one first.
  std::vector<std::string> reasons;
  std::vector<Standing> fail_on_hits;
  // What a reader should know besides: the weaker isolation tier, ignored runs.
  std::vector<std::string> notes;
  std::size_t weakly_isolated = 0;
};

// A standing in `fail_on` makes the exit code 1 and leaves the decision as it is. With kUntested in
// `allowed`, that is a caveat.
Verdict Judge(const MergedRun& run, const std::set<Standing>& fail_on = {},
              const std::set<Standing>& allowed = {});

Standing StandingOf(const ScenarioHistory& scenario);
// Why it did not plainly pass; empty if it did.
std::string Explanation(const ScenarioHistory& scenario);
// The scenarios of the run, worst first.
std::vector<const ScenarioHistory*> WorstFirst(const MergedRun& run);

// "SHIP", "SHIP-WITH-CAVEATS", "INCONCLUSIVE", "BLOCKED" or "DO-NOT-SHIP".
std::string NameOf(Decision decision);
// "fail", "untested", "known", "flaky", "skipped" or "pass".
std::string NameOf(Standing standing);
// The same for people: "FAIL", "FAIL, known", "PASS, flaky"...
std::string LabelOf(Standing standing);
// Reads a list such as "untested,flaky". Throws InputError on a word that names no caveat.
std::set<Standing> ParseFailOn(std::string_view list);
// The same for --allow, which takes only "untested".
std::set<Standing> ParseAllow(std::string_view list);

}  // namespace qa::report
