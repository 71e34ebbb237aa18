#include "runner/batch.h"

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "attempt/pause.h"
#include "attempt/record.h"
#include "attempt/settings.h"
#include "attempt/snapshots.h"
#include "base/files.h"
#include "base/printable.h"
#include "base/settings.h"
#include "drivers/drivers.h"
#include "evidence/stored_plan.h"
#include "report/output_paths.h"
#include "report/reports.h"
#include "report/summary.h"
#include "runner/grid_text.h"
#include "runner/workers.h"
#include "wait/remote.h"

namespace qa {
namespace {

// Returns the lines for the console.
std::string AttemptOnce(const BatchEntry& entry, LaneContext lane) {
  lane.defects = entry.defects;
  std::string findings;
  Attempt attempt(entry.assignment, lane, [&](const Finding& finding, const SourcePlace& place) {
    if (finding.outcome != Outcome::kSkipped)
      findings += fmt::format("\n{}: {}\n", place.text(), Message(finding));
  });
  if (!attempt.ended()) attempt.guarded(entry.body);
  const Result& result = attempt.finish();
  std::string text = fmt::format("{:<11} {} ({:.1f} s)\n",
                                 ToString(result.outcome) + (result.known ? ", known" : ""),
                                 result.name, static_cast<double>(result.duration_ms) / 1000);
  for (const Json& kept : At(result.cleanup, "/kept_sandboxes"))
    text += fmt::format("  sandbox: {}\n", TextAt(kept, ""));
  for (const Observation& seen : result.observations) {
    if (seen.name == kSnapshotWritten)
      text += fmt::format("  {} {}\n", seen.name, TextAt(seen.observed, ""));
  }
  return text + findings + (findings.empty() ? "" : "\n");
}

// The live page may hold a scenario for as long as its user likes.
Duration LimitOf(const Assignment& assignment, const Run& run) {
  const bool may_be_held = exists(run.folder / FolderName(assignment.name) / kOrdersFifo);
  return TimeLimit(assignment) + (may_be_held ? kLongestPause : Duration(0));
}

Run OpenBatchRun() {
  Run run = CurrentRun(RunOwner::kThisProcess, std::filesystem::absolute("qa-evidence"));
  const bool is_new = !run.default_root.empty() && !exists(run.default_root);
  OpenRun(run);
  if (is_new) ReplaceFile(run.default_root / ".gitignore", "*\n");
  return run;
}

std::vector<PlanEntry> BuildPlan(const std::vector<BatchEntry>& entries, const std::string& lane) {
  std::vector<PlanEntry> plan;
  plan.reserve(entries.size());
  for (const auto& [assignment, body, defects] : entries) {
    plan.push_back({assignment.name, lane, assignment.target ? assignment.target->name() : "",
                    RerunCommand(assignment.command)});
  }
  return plan;
}

// The directory may hold other scenarios of the same run too.
report::MergedRun MergeBatch(const std::vector<PlanEntry>& entries, const Run& run) {
  report::Plan plan;
  std::set<std::string> names;
  for (const PlanEntry& entry : entries) {
    plan.push_back({entry.name, entry.lane, entry.target});
    names.insert(entry.name);
  }
  return Merge(report::ReadScenarioRecords(run.folder, names),
               {plan, run.id, SwitchIsOn("QA_STRICT")});
}

// Returns the lines for the console.
std::string StoreReports(const report::MergedRun& merged, const report::Verdict& verdict,
                         const Run& run) {
  const std::filesystem::path directory = ChooseReportDirectory(run.folder, merged);
  WriteReports(merged, verdict, directory);
  std::string location = fmt::format("Report: {}\n", (directory / "report.html").string());
  if (directory.filename() == "report") return location;
  return fmt::format("Kept {}, which holds other files or a failing report of other scenarios.\n{}",
                     (run.folder / "report").string(), location);
}

}  // namespace

BatchRun::BatchRun(std::string lane, const std::string& targets)
    : lane_(std::move(lane)), catalog_(Installation::AroundThisProgram(), DriverFeatures) {
  if (!targets.empty()) setenv("QA_TARGETS", targets.c_str(), 1);
  RefuseMisspeltVariables(catalog_.binary_variables());
  CheckAttemptSettings(catalog_.installation());
  chosen_ = catalog_.chosen();
}

int BatchRun::run(const std::vector<BatchEntry>& entries, const BatchOptions& options) const {
  if (options.at_once < 1 || options.repeats < 1)
    throw InputError("--jobs and --repeat must be at least 1");
  const InterruptSignals interrupts;
  const LaneContext lane{lane_, catalog_, OpenBatchRun(), {}, MissingAmong(chosen_)};
  const std::vector<PlanEntry> plan = BuildPlan(entries, lane_);
  StorePlan(lane.run, plan, options.repeats);
  report::RemovePassingReport(lane.run.folder);
  std::vector<Job> jobs;
  for (int round = 0; round < options.repeats; ++round) {
    for (const BatchEntry& entry : entries)
      jobs.push_back(
          {[&] { return AttemptOnce(entry, lane); }, LimitOf(entry.assignment, lane.run)});
  }
  const std::string total = std::to_string(jobs.size());
  std::size_t done = 0;
  const auto print_progress = [&](std::size_t job, const std::string& text) {
    const std::string died = fmt::format("{:<11} {}: its process died\n", "UNTESTED",
                                         entries[job % entries.size()].assignment.name);
    fmt::print("[{:>{}}/{}] {}", ++done, total.size(), total,
               ForConsole(text.empty() ? died : text));
    std::fflush(stdout);
  };
  RunJobs(jobs, options.at_once, print_progress, &interrupts);
  if (Variable("QA_RUN_ID").empty()) CloseRun(lane.run);
  const report::MergedRun run = MergeBatch(plan, lane.run);
  const report::Verdict verdict = Judge(run);
  const std::string report_lines = StoreReports(run, verdict, lane.run);
  if (done < jobs.size()) fmt::print("\nInterrupted after {} of {}.\n", done, total);
  fmt::print("\n{}{}\n{}{}", options.account ? ForConsole(options.account(run)) : "",
             ForConsole(GridText(run, options.repeats > 1)), VerdictText(run, verdict),
             ForConsole(report_lines));
  return verdict.exit_code;
}

}  // namespace qa
