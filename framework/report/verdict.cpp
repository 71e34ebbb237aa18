#include "report/verdict.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text.h"
#include "report/notes.h"
#include "report/text.h"

namespace qa::report {
namespace {

constexpr std::array kCaveats = {Standing::kUntested, Standing::kSkipped, Standing::kKnown,
                                 Standing::kFlaky};

Counts CountsOf(const MergedRun& run) {
  Counts counts;
  for (const ScenarioHistory& scenario : run.scenarios) {
    counts.pass += scenario.outcome() == Outcome::kPass;
    counts.fail += scenario.outcome() == Outcome::kFail;
    counts.untested += scenario.outcome() == Outcome::kUntested;
    counts.skipped += scenario.outcome() == Outcome::kSkipped;
    counts.known += scenario.known();
    counts.flaky += scenario.flaky();
  }
  return counts;
}

std::string WhyNothing(const MergedRun& run) {
  if (run.scenarios.empty()) return "no scenario was found";
  const bool none_applies = std::ranges::all_of(
      run.scenarios, [](const auto& each) { return each.last().applies_to_no_target(); });
  return none_applies ? "no scenario applies to the chosen targets" : "no PASS and no known FAIL";
}

// Empty if each scenario applies to a chosen target, or its lane allows that it does not.
std::string DescribeScenariosWithoutTarget(const MergedRun& run) {
  std::vector<std::string> names;
  for (const ScenarioHistory& scenario : run.scenarios) {
    if (scenario.last().applies_to_no_target() && !scenario.last().is_optional())
      names.push_back(scenario.name);
  }
  if (names.empty()) return "";
  return fmt::format(
      "{} ran on no target ({}); add a target that applies, or leave the scenario out of the run",
      Counted(names.size(), "scenario"), OneLine(Listed(names), kLongestReason));
}

// Goes down the verdict table. The first row that holds decides.
void Decide(const MergedRun& run, const std::set<Standing>& allowed, Verdict& verdict) {
  const Counts& counts = verdict.counts;
  const auto row = [&](bool holds, Decision decision, std::string reason) {
    if (!holds) return;
    if (verdict.reasons.empty()) verdict.decision = decision;
    verdict.reasons.push_back(std::move(reason));
  };
  const auto obstacle_row = [&](Obstacle obstacle, Decision decision, std::string_view what) {
    const auto first = std::ranges::find(run.scenarios, obstacle,
                                         [](const auto& each) { return each.last().obstacle; });
    if (first == run.scenarios.end()) return;
    row(true, decision,
        fmt::format("{} ({}: {})", what, OneLine(first->name), OneLine(first->last().reason)));
  };
  const auto missing =
      static_cast<std::size_t>(std::ranges::count_if(run.scenarios, &ScenarioHistory::missing));

  const bool clean = counts.pass - counts.flaky == run.scenarios.size();
  verdict.decision = clean ? Decision::kShip : Decision::kShipWithCaveats;
  row(counts.fail > counts.known, Decision::kDoNotShip,
      Counted(counts.fail - counts.known, "scenario") + " failed");
  obstacle_row(Obstacle::kCandidateBroken, Decision::kDoNotShip,
               "the candidate would not install or activate");
  obstacle_row(Obstacle::kHostWillNotStart, Decision::kBlocked, "a host would not start bare");
  for (const auto& [target, reason] : run.missing_targets)
    row(true, Decision::kInconclusive, OneLine(reason, kLongestReason));
  if (run.missing_targets.empty()) {
    obstacle_row(Obstacle::kNamedTargetMissing, Decision::kInconclusive,
                 "a chosen target has no binary");
  }
  obstacle_row(Obstacle::kRegistryUnreachable, Decision::kInconclusive,
               "a registry was unreachable");
  obstacle_row(Obstacle::kLaneUnlisted, Decision::kInconclusive, "a lane could not be listed");
  obstacle_row(Obstacle::kNeverStarted, Decision::kInconclusive,
               "a selected scenario never started");
  const std::string without_target = DescribeScenariosWithoutTarget(run);
  row(!without_target.empty(), Decision::kInconclusive, without_target);
  row(missing > 0, Decision::kInconclusive,
      Counted(missing, "planned scenario") + " left no record");
  row(counts.untested > missing && !allowed.contains(Standing::kUntested), Decision::kInconclusive,
      Counted(counts.untested - missing, "scenario") + " ended as UNTESTED");
  row(counts.pass + counts.fail == 0, Decision::kInconclusive,
      "nothing was witnessed: " + WhyNothing(run));
}

void AddNotes(const MergedRun& run, Verdict& verdict) {
  verdict.notes = SectionNotes(run);
  std::string why;
  for (const ScenarioHistory& scenario : run.scenarios) {
    const Json& isolation = scenario.last().isolation;
    if (!isolation.contains("tier") || isolation.at("tier") != "reaper") continue;
    ++verdict.weakly_isolated;
    if (const Json cause = isolation.value("why", Json()); cause.is_string()) why = cause;
  }
  if (verdict.weakly_isolated > 0) {
    verdict.notes.push_back(fmt::format(
        "{} ran in the weaker isolation tier, reaper, which hides neither the network nor the "
        "real home{}",
        Counted(verdict.weakly_isolated, "scenario"), why.empty() ? "" : ": " + OneLine(why)));
  }
  for (const auto& [id, records] : run.ignored_runs) {
    verdict.notes.push_back(
        fmt::format("ignored {} of another run, {}", Counted(records, "record"), OneLine(id)));
  }
}

// "attempt 1 was FAIL: ...", for the latest earlier attempt that went worse than a skip.
std::string EarlierTrouble(const ScenarioHistory& scenario) {
  for (std::size_t number = scenario.deciding; number > 0; --number) {
    const Result& result = scenario.attempts[number - 1].result;
    if (result.outcome != Outcome::kFail && result.outcome != Outcome::kUntested) continue;
    return fmt::format("attempt {} of {} was {}: {}", number, scenario.attempts.size(),
                       ToString(result.outcome), result.reason);
  }
  return "";
}

}  // namespace

Verdict Judge(const MergedRun& run, const std::set<Standing>& fail_on,
              const std::set<Standing>& allowed) {
  Verdict verdict{.counts = CountsOf(run)};
  Decide(run, allowed, verdict);
  AddNotes(run, verdict);
  for (const Standing standing : fail_on) {
    if (std::ranges::find(run.scenarios, standing, StandingOf) != run.scenarios.end()) {
      verdict.fail_on_hits.push_back(standing);
    }
  }
  constexpr std::array kExitCodes = {0, 2, 3, 3, 1};
  verdict.exit_code =
      verdict.fail_on_hits.empty() ? kExitCodes.at(static_cast<std::size_t>(verdict.decision)) : 1;
  return verdict;
}

Standing StandingOf(const ScenarioHistory& scenario) {
  if (scenario.known()) return Standing::kKnown;
  if (scenario.flaky()) return Standing::kFlaky;
  constexpr std::array kByOutcome = {Standing::kPass, Standing::kFail, Standing::kUntested,
                                     Standing::kSkipped};
  return kByOutcome.at(static_cast<std::size_t>(scenario.outcome()));
}

std::string Explanation(const ScenarioHistory& scenario) {
  const Result& last = scenario.last();
  if (last.outcome == Outcome::kPass) return EarlierTrouble(scenario);
  if (scenario.known() && !last.known_reason.empty()) {
    return fmt::format("{} (observed: {})", last.known_reason, last.reason);
  }
  const std::string earlier = last.outcome == Outcome::kFail ? "" : EarlierTrouble(scenario);
  return earlier.empty() ? last.reason : fmt::format("{} ({})", last.reason, earlier);
}

std::vector<const ScenarioHistory*> WorstFirst(const MergedRun& run) {
  std::vector<const ScenarioHistory*> sorted;
  sorted.reserve(run.scenarios.size());
  for (const ScenarioHistory& scenario : run.scenarios) sorted.push_back(&scenario);
  std::ranges::stable_sort(sorted, {}, [](const auto* each) { return StandingOf(*each); });
  return sorted;
}

std::string NameOf(Decision decision) {
  constexpr std::array kNames = {"SHIP", "SHIP-WITH-CAVEATS", "INCONCLUSIVE", "BLOCKED",
                                 "DO-NOT-SHIP"};
  return kNames.at(static_cast<std::size_t>(decision));
}

std::string NameOf(Standing standing) {
  constexpr std::array kNames = {"fail", "untested", "known", "flaky", "skipped", "pass"};
  return kNames.at(static_cast<std::size_t>(standing));
}

std::string LabelOf(Standing standing) {
  constexpr std::array kLabels = {"FAIL",        "UNTESTED", "FAIL, known",
                                  "PASS, flaky", "SKIPPED",  "PASS"};
  return kLabels.at(static_cast<std::size_t>(standing));
}

std::set<Standing> ParseFailOn(std::string_view list) {
  std::set<Standing> standings;
  for (const std::string& word : SplitList(LowerCase(list))) {
    const auto* found =
        std::ranges::find(kCaveats, word, [](Standing each) { return NameOf(each); });
    if (found == kCaveats.end()) {
      throw InputError(
          fmt::format("--fail-on: {} is none of untested, skipped, known and flaky", Dump(word)));
    }
    standings.insert(*found);
  }
  return standings;
}

std::set<Standing> ParseAllow(std::string_view list) {
  for (const std::string& word : SplitList(LowerCase(list))) {
    if (word != NameOf(Standing::kUntested))
      throw InputError(fmt::format("--allow takes only untested, not {}", Dump(word)));
  }
  return ParseFailOn(list);
}

}  // namespace qa::report
