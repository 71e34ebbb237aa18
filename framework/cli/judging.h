// What the commands that judge evidence have in common.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "report/verdict.h"

namespace qa::cli {

struct Judgement {
  report::MergedRun run;
  report::Verdict verdict;
};

struct JudgingArguments {
  std::vector<std::string> folders;
  std::string plan;
  std::string run;
  std::vector<std::string> fail_on;
  std::vector<std::string> allow;

  // DIR..., --plan, --run, --fail-on and --allow, which fill this object.
  std::vector<Option> options();
  // Also heeds QA_RUN_ID and QA_STRICT. Throws InputError.
  Judgement judge() const;
};

}  // namespace qa::cli
