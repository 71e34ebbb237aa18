#include "attempt/mutation.h"

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "base/settings.h"
#include "evidence/run.h"
#include "process/capture.h"

namespace qa {
namespace {

Result RunMutant(const Mutant& mutant, const Assignment& assignment, const Run& run,
                 const Result& passed) {
  const Sandbox scratch;
  const Duration taken(passed.duration_ms);
  std::vector<std::string> command = {"env",
                                      "QA_PAUSE_ON_FAILURE=0",
                                      "QA_KEEP_SANDBOX=0",
                                      "QA_RECORD=0",
                                      "QA_UPDATE=0",
                                      "QA_ISOLATION=" + passed.isolation.value("tier", ""),
                                      "QA_RUN_ID=" + run.id,
                                      "QA_EVIDENCE_DIR=" + scratch.tmp().string(),
                                      fmt::format("{}={}", kCacheVariable, run.cache.string()),
                                      OrderFor(mutant, 2 * taken + std::chrono::seconds(2))};
  std::ranges::copy(assignment.mutant_command, std::back_inserter(command));
  caller::Capture(command, assignment.timeout + std::chrono::minutes(1));
  return ReadResult(scratch.tmp() / FolderName(assignment.name) / "attempt-1/result.json");
}

// A name may hold a random token, and a loop comes to one place many times.
using WitnessKey = std::pair<std::string, int>;

std::map<WitnessKey, WitnessRecord*> ByPlaceAndRound(std::vector<WitnessRecord>& witnesses) {
  std::map<std::string, int> rounds;
  std::map<WitnessKey, WitnessRecord*> keyed;
  for (WitnessRecord& witness : witnesses)
    keyed[{witness.location, rounds[witness.location]++}] = &witness;
  return keyed;
}

// Returns the names of the witnesses that the mutant turned.
std::set<std::string> Credit(const Mutant& mutant, Result played, Result& passed) {
  const auto originals = ByPlaceAndRound(passed.witnesses);
  std::set<std::string> names;
  for (const auto& [key, witness] : ByPlaceAndRound(played.witnesses)) {
    const auto original = originals.find(key);
    if (witness->held || original == originals.end() || !original->second->held) continue;
    original->second->turned_by->push_back(mutant.description);
    names.insert(original->second->name);
  }
  return names;
}

// A witness in a loop needs turning in one round only.
bool AllAreTurned(const std::vector<WitnessRecord>& witnesses) {
  return std::ranges::all_of(witnesses, [&](const WitnessRecord& one) {
    return one.is_control() || std::ranges::any_of(witnesses, [&](const WitnessRecord& other) {
             return other.location == one.location && other.turned();
           });
  });
}

// Most witnesses look for something that the agent says, for a failure, for what a reply brings
// about, or for a request.
std::vector<Mutant> LikeliestFirst(std::vector<Mutant> mutants) {
  std::ranges::stable_sort(mutants, {}, [](const Mutant& mutant) {
    if (mutant.key.ends_with("are dropped")) return 0;
    if (mutant.key == kFailuresAreHidden || mutant.key == kProcessIsLeft ||
        mutant.key == kConversationsLeak || mutant.key == kCostsGrow)
      return 1;
    return mutant.key.starts_with("reply ") || mutant.key.starts_with("silence ") ? 2 : 3;
  });
  return mutants;
}

// One command with the machine's network is enough to let a refused command do harm.
std::vector<Mutant> SafeToPlay(std::vector<Mutant> mutants, const Result& passed) {
  if (At(passed.isolation, "/network") != "loopback")
    std::erase_if(mutants, [](const Mutant& mutant) { return mutant.passes_a_guard; });
  return mutants;
}

}  // namespace

Mutation::Mutation() {
  ForgetMutants();
  if (PlaysAMutant()) prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::optional<Finding> Mutation::examine(const Assignment& assignment, const Run& run,
                                         Result& result) const {
  if (!MutationIsOn() || PlaysAMutant()) return {};
  for (WitnessRecord& witness : result.witnesses) {
    witness.turned_by.emplace();
    if (!witness.held) witness.turned_by->emplace_back("a known defect of the agent");
  }
  Json& section = result.sections["mutation"];
  const std::vector<Mutant> mutants = SafeToPlay(mutants_, result);
  if (mutants.empty()) {
    section = {{"kind", "note"}, {"title", "no mutant applies, as these use no model or agent"}};
    return {};
  }
  section = {{"kind", "table"},
             {"title", "Mutation run"},
             {"columns", {"Mutant", "Outcome", "Witnesses that it turned", "Or else the reason"}},
             {"rows", Json::array()}};
  const Clock::time_point deadline = Clock::now() + Scaled(kMutationAllowance);
  const auto caught = [&] {
    return !result.findings.empty() ||
           std::ranges::any_of(result.witnesses, &WitnessRecord::turned);
  };
  for (const Mutant& mutant : MutationIsQuick() ? LikeliestFirst(mutants) : mutants) {
    if (MutationIsQuick() && caught() && AllAreTurned(result.witnesses)) break;
    if (Clock::now() > deadline) {
      return Finding{Outcome::kUntested, Layer::kHarness,
                     fmt::format("the mutation run had time for only {} of the {} mutants",
                                 section["rows"].size(), mutants.size())};
    }
    Result played = RunMutant(mutant, assignment, run, result);
    const std::string outcome = ToString(played.outcome);
    const std::string reason = Excerpt(played.reason);
    const std::set<std::string> turned = Credit(mutant, std::move(played), result);
    section["rows"].push_back({mutant.description, outcome, fmt::to_string(fmt::join(turned, "; ")),
                               turned.empty() ? reason : ""});
  }
  if (caught()) return {};
  return Finding{
      Outcome::kUntested, Layer::kScenario,
      fmt::format("vacuous: none of its {} mutants made a witness fail", mutants.size())};
}

}  // namespace qa
