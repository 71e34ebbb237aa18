#include "attempt/judge.h"

#include <algorithm>

namespace qa {

std::optional<Finding> LackOfWitness(const std::vector<WitnessRecord>& witnesses) {
  if (std::ranges::any_of(witnesses, &WitnessRecord::saw_something)) return std::nullopt;
  return Finding{Outcome::kUntested, Layer::kHarness,
                 witnesses.empty()
                     ? "nothing was witnessed: the scenario has no QA_WITNESS"
                     : "nothing was witnessed: every witness observed an empty value"};
}

bool HasShown(const KnownDefect& defect, const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings, [&](const Finding& one) { return defect.predicts(one); });
}

void Judge(Result& result, const std::vector<KnownDefect>& defects) {
  const std::vector<Finding>& findings = result.findings;
  result.finished = true;
  result.outcome = Outcome::kPass;
  result.reason.clear();
  if (findings.empty()) return;

  const auto predicted = [&](const Finding& finding) {
    return PredictorOf(finding, defects) != nullptr;
  };
  // FAIL outranks UNTESTED, which outranks SKIPPED; and what is news comes before what was
  // predicted.
  const Finding& first = std::ranges::min(findings, {}, [&](const Finding& finding) {
    return std::pair(finding.outcome, predicted(finding));
  });
  result.outcome = first.outcome;
  result.reason = first.cause;
  result.known = std::ranges::all_of(findings, predicted);
  result.known_reason.clear();
  for (const KnownDefect& defect : defects) {
    if (!result.known || !HasShown(defect, findings)) continue;
    result.known_reason += (result.known_reason.empty() ? "" : " ") + defect.reason;
  }
}

}  // namespace qa
