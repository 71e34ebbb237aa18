#include "report/summary.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/coverage.h"
#include "report/text.h"

namespace qa::report {
namespace {

std::string ConsoleEntry(const ScenarioHistory& scenario) {
  const Standing standing = StandingOf(scenario);
  std::string entry = fmt::format("  {:<11}  {}: {}\n", LabelOf(standing), OneLine(scenario.name),
                                  OneLine(Explanation(scenario), kLongestReason));
  if (standing > Standing::kUntested || scenario.missing()) return entry;
  entry += fmt::format("{:15}evidence: {}\n", "", Printable(scenario.folder().string()));
  if (scenario.last().rerun.empty()) return entry;
  return entry + fmt::format("{:15}rerun: {}\n", "", Printable(scenario.last().rerun));
}

// What is skipped is among the caveats.
std::string CoverageText(const MergedRun& run) {
  std::string text;
  for (const auto& [target, coverage] : CoverageOf(run)) {
    text += fmt::format("  {}: {}\n", OneLine(target), coverage.counts());
    for (const auto& [reason, names] : coverage.not_applicable) {
      text += fmt::format("    not applicable ({}): {}\n", OneLine(reason),
                          OneLine(Listed(names), kLongestReason));
    }
  }
  return text.empty() ? "" : "Targets:\n" + text + "\n";
}

Json GapsJson(const Coverage::ByReason& groups) {
  Json gaps = Json::array();
  for (const auto& [reason, names] : groups) {
    for (const std::string& name : names) gaps.push_back({{"name", name}, {"reason", reason}});
  }
  return gaps;
}

Json ScenarioJson(const ScenarioHistory& scenario) {
  Json attempts = Json::array();
  for (const Record& record : scenario.attempts) {
    if (record.folder.empty()) continue;
    attempts.push_back({{"outcome", ToString(record.result.outcome)},
                        {"duration_ms", record.result.duration_ms},
                        {"folder", record.folder.string()}});
  }
  return {{"name", scenario.name},
          {"lane", scenario.lane},
          {"target", scenario.target},
          {"outcome", ToString(scenario.outcome())},
          {"known", scenario.known()},
          {"flaky", scenario.flaky()},
          {"reason", scenario.last().reason},
          {"attempts", std::move(attempts)}};
}

}  // namespace

std::string CountsLine(const MergedRun& run, const Verdict& verdict) {
  const Counts& counts = verdict.counts;
  const auto among = [](std::size_t count, std::string_view what) {
    return count == 0 ? "" : fmt::format(" ({} {})", count, what);
  };
  return fmt::format(
      "{} discovered ({}): {} PASS{}, {} FAIL{}, {} UNTESTED, {} SKIPPED", run.scenarios.size(),
      run.planned ? "the plan's scenarios" : "the start records, as there is no plan", counts.pass,
      among(counts.flaky, "flaky"), counts.fail, among(counts.known, "known"), counts.untested,
      counts.skipped);
}

std::vector<std::string> ReasonLines(const Verdict& verdict) {
  std::vector<std::string> lines = verdict.reasons;
  for (const Standing standing : verdict.fail_on_hits) {
    lines.push_back(fmt::format("--fail-on {} was hit, so the exit code is 1", NameOf(standing)));
  }
  return lines;
}

std::string Account(const ScenarioHistory& scenario) {
  constexpr std::size_t kLongestPart = 2000;
  constexpr std::size_t kLongestWitnesses = 8000;
  const Result& last = scenario.last();
  std::string witnesses;
  for (const WitnessRecord& witness : last.witnesses) {
    if (witness.held) continue;
    witnesses += fmt::format("\nwitness: {}\n  expected: {}\n  observed: {}", witness.name,
                             Excerpt(witness.expected, kLongestPart),
                             Excerpt(Dump(witness.observed), kLongestPart));
  }
  std::string text =
      Excerpt(Explanation(scenario), kLongestPart) + Excerpt(witnesses, kLongestWitnesses);
  if (!scenario.missing()) text += "\nevidence: " + scenario.folder().string();
  if (!last.rerun.empty()) text += "\nrerun: " + last.rerun;
  return Printable(text);
}

std::string TargetsLine(const MergedRun& run) {
  std::string line;
  for (const auto& [name, target] : run.targets) {
    line += (line.empty() ? "" : ", ") + OneLine(name + " " + target.version);
  }
  return line;
}

std::string VerdictText(const MergedRun& run, const Verdict& verdict) {
  std::string failures;
  std::string untested;
  std::string caveats;
  for (const ScenarioHistory* scenario : WorstFirst(run)) {
    const Standing standing = StandingOf(*scenario);
    if (standing == Standing::kPass) break;
    std::string& others = standing == Standing::kUntested ? untested : caveats;
    (standing == Standing::kFail ? failures : others) += ConsoleEntry(*scenario);
  }
  std::string text;
  if (!failures.empty()) text += "Failures:\n" + failures + "\n";
  if (!untested.empty()) text += "Untested:\n" + untested + "\n";
  if (!caveats.empty()) text += "Caveats:\n" + caveats + "\n";
  text += CoverageText(run);
  if (!run.id.empty()) {
    text += fmt::format("Run {}{}{}\n", OneLine(run.id), run.targets.empty() ? "" : " on ",
                        TargetsLine(run));
  }
  text += CountsLine(run, verdict) + "\n";
  for (const std::string& note : verdict.notes) text += "Note: " + note + "\n";
  text += "Verdict: " + NameOf(verdict.decision) + "\n";
  for (const std::string& reason : ReasonLines(verdict)) text += "  " + reason + "\n";
  return ForConsole(text);
}

Json VerdictJson(const MergedRun& run, const Verdict& verdict) {
  const Counts& counts = verdict.counts;
  Json json = {{"schema", kVerdictSchema},
               {"verdict", NameOf(verdict.decision)},
               {"exit_code", verdict.exit_code},
               {"reasons", verdict.reasons},
               {"notes", verdict.notes},
               {"run", run.id},
               {"ignored_runs", run.ignored_runs},
               {"discovered", run.scenarios.size()},
               {"discovered_from", run.planned ? "plan" : "start records"},
               {"counts",
                {{"PASS", counts.pass},
                 {"FAIL", counts.fail},
                 {"UNTESTED", counts.untested},
                 {"SKIPPED", counts.skipped}}},
               {"known", counts.known},
               {"flaky", counts.flaky},
               {"weakly_isolated", verdict.weakly_isolated}};
  for (const char* list : {"fail_on_hits", "targets", "caveats", "scenarios"}) {
    json[list] = Json::array();
  }
  for (const Standing hit : verdict.fail_on_hits) json["fail_on_hits"].push_back(NameOf(hit));
  std::map<std::string, Coverage> coverage = CoverageOf(run);
  for (const auto& [name, target] : run.targets) {
    json["targets"].push_back({{"name", name},
                               {"version", target.version},
                               {"sha256", target.sha256},
                               {"ran", coverage[name].ran},
                               {"not_applicable", GapsJson(coverage[name].not_applicable)},
                               {"skipped", GapsJson(coverage[name].skipped)}});
  }
  for (const ScenarioHistory& scenario : run.scenarios) {
    json["scenarios"].push_back(ScenarioJson(scenario));
    const Standing standing = StandingOf(scenario);
    if (standing == Standing::kPass || standing == Standing::kFail) continue;
    json["caveats"].push_back(
        {{"name", scenario.name}, {"kind", NameOf(standing)}, {"reason", Explanation(scenario)}});
  }
  return json;
}

}  // namespace qa::report
