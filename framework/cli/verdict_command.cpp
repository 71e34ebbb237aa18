#include <memory>

#include <fmt/core.h>

#include "base/files.h"
#include "cli/judging.h"
#include "evidence/stored_plan.h"
#include "report/output_paths.h"
#include "report/summary.h"
#include "report/text.h"

namespace qa::cli {
namespace {

struct VerdictArguments {
  JudgingArguments judging;
  bool json = false;
  std::string ctest_root;

  std::string output(const Judgement& judged) const {
    return json ? JsonForConsole(Dump(VerdictJson(judged.run, judged.verdict), 2)) + "\n"
                : VerdictText(judged.run, judged.verdict);
  }
};

int JudgeFolders(const VerdictArguments& arguments) {
  const Judgement judged = arguments.judging.judge();
  fmt::print("{}", arguments.output(judged));
  return judged.verdict.exit_code;
}

// CTest hides the output of a test that passes, so it is stored as well.
int JudgeCtestRun(VerdictArguments arguments) {
  if (!arguments.judging.folders.empty() || !arguments.judging.run.empty()) {
    throw InputError("--ctest judges the run of the calling ctest; give neither DIR nor --run");
  }
  const Run run = CurrentRun(RunOwner::kParentProcess, arguments.ctest_root);
  OpenRun(run);  // Even if no scenario ran, `latest` must not go on showing an older verdict.
  CloseRun(run);
  RemoveCtestPlan(run);
  arguments.judging.folders = {run.folder};
  arguments.judging.run = run.id;
  try {
    const Judgement judged = arguments.judging.judge();
    const std::string output = arguments.output(judged);
    fmt::print("{}", output);
    ReplaceFile(ChooseVerdictFile(run.folder, judged.run), output);
    return judged.verdict.exit_code == 2 ? 0 : judged.verdict.exit_code;
  } catch (const InputError& error) {
    ReplaceFile(report::ChooseVerdictFile(run.folder, {.id = run.id}),
                fmt::format("No verdict: {}\n", Printable(error.what())));
    throw;
  }
}

}  // namespace

Command VerdictCommand() {
  const auto arguments = std::make_shared<VerdictArguments>();
  std::vector<Option> options = arguments->judging.options();
  options.push_back({"--json", &arguments->json, "Print the verdict as JSON"});
  options.push_back({"--ctest", &arguments->ctest_root,
                     "As a CTest test: judge the calling ctest's run, and pass with caveats",
                     "DEFAULT_EVIDENCE_ROOT"});
  return {"verdict",
          "Judge evidence. Exits 0 SHIP, 2 SHIP-WITH-CAVEATS, 1 DO-NOT-SHIP, 3 INCONCLUSIVE or "
          "BLOCKED, 4 on bad input",
          options, [arguments] {
            return arguments->ctest_root.empty() ? JudgeFolders(*arguments)
                                                 : JudgeCtestRun(*arguments);
          }};
}

}  // namespace qa::cli
