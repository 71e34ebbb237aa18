#include "cli/judging.h"

#include "base/settings.h"

namespace qa::cli {

std::vector<Option> JudgingArguments::options() {
  return {
      {"DIR", &folders, "Evidence folders, searched to any depth"},
      {"--plan", &plan,
       "Output of `ctest --show-only=json-v1`; a planned scenario with no record is UNTESTED",
       "FILE"},
      {"--run", &run, "Count only this run's records (default: QA_RUN_ID)", "ID"},
      {"--fail-on", &fail_on, "Exit 1 on any of these: untested,skipped,known,flaky", "LIST"},
      {"--allow", &allow, "Count UNTESTED as a caveat, where it would be INCONCLUSIVE", "untested"},
  };
}

Judgement JudgingArguments::judge() const {
  if (folders.empty()) {
    throw InputError("name at least one evidence folder, such as build/evidence/latest");
  }
  RefuseMisspeltVariables();
  std::set<report::Standing> allowed;
  for (const std::string& list : allow) allowed.merge(report::ParseAllow(list));
  std::set<report::Standing> fatal;
  for (const std::string& list : fail_on) fatal.merge(report::ParseFailOn(list));
  report::MergeOptions merging{.run = run.empty() ? Variable("QA_RUN_ID") : run,
                               .strict = SwitchIsOn("QA_STRICT")};
  if (!plan.empty()) merging.plan = report::ReadPlan(plan);
  Judgement judgement{Merge(report::ReadRecords({folders.begin(), folders.end()}), merging)};
  judgement.verdict = Judge(judgement.run, fatal, allowed);
  return judgement;
}

}  // namespace qa::cli
