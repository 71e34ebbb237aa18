// The verdict for a console and for programs.
#pragma once

#include <string>
#include <vector>

#include "report/verdict.h"

namespace qa::report {

inline constexpr int kVerdictSchema = 1;

// Names each failure and each caveat, and ends with the verdict.
std::string VerdictText(const MergedRun& run, const Verdict& verdict);
// The content of verdict.json.
Json VerdictJson(const MergedRun& run, const Verdict& verdict);

// "12 discovered (the plan's scenarios): 10 PASS, 1 FAIL (1 known), 0 UNTESTED, 1 SKIPPED"
std::string CountsLine(const MergedRun& run, const Verdict& verdict);
// The verdict's reasons, then what --fail-on found.
std::vector<std::string> ReasonLines(const Verdict& verdict);
// Plain text of several lines: the cause, each witness that did not hold with its observed value,
// the evidence folder and the rerun command.
std::string Account(const ScenarioHistory& scenario);
// "codex 0.177.3, pi 1.10.0"
std::string TargetsLine(const MergedRun& run);

}  // namespace qa::report
