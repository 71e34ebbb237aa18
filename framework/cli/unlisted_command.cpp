#include <memory>

#include "base/settings.h"
#include "cli/command.h"
#include "evidence/result.h"
#include "evidence/run.h"

namespace qa::cli {
namespace {

struct UnlistedArguments {
  std::string cause;
  std::string evidence_root;
};

// Without a record, the verdict would judge the other lanes as if they were the whole run.
[[noreturn]] void RecordUnlistedLane(const UnlistedArguments& arguments) {
  const std::string lane = Variable(kCtestLaneVariable);
  const Run run = CurrentRun(RunOwner::kParentProcess, arguments.evidence_root);
  OpenRun(run);
  const std::string name = "lane_" + lane + ".CannotBeListed";
  const AttemptFolder attempt = NextAttempt(run, name);
  const Result result{.name = name,
                      .lane = lane,
                      .finished = true,
                      .reason = arguments.cause,
                      .findings = {{Outcome::kUntested, Layer::kHarness, arguments.cause}},
                      .obstacle = Obstacle::kLaneUnlisted,
                      .run = run.id,
                      .attempt = attempt.number,
                      .started_at = UtcNow(),
                      .rerun = "ctest -L " + lane};
  WriteResult(result, attempt.folder);
  throw InputError(arguments.cause);
}

}  // namespace

Command UnlistedCommand() {
  const auto arguments = std::make_shared<UnlistedArguments>();
  return {"unlisted",
          "",
          {{"--cause", &arguments->cause, "What the lane said", "TEXT", true},
           {"--ctest", &arguments->evidence_root, "As for verdict", "DEFAULT_EVIDENCE_ROOT", true}},
          [arguments]() -> int { RecordUnlistedLane(*arguments); }};
}

}  // namespace qa::cli
