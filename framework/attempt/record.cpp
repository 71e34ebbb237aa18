#include "attempt/record.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

void Append(Json& list, const Json& more) {
  if (list.is_null()) list = Json::array();
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

std::string RerunCommand(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& name : VariableNames()) {
    if (!name.starts_with("QA_") || name == kCtestLaneVariable) continue;
    // A secret comes from the shell of whoever runs the command.
    const std::string value = Variable(name);
    // Any parameter of a URL may be a key, whatever its name.
    const bool has_query = value.find('?', value.find("://")) != std::string::npos;
    line += fmt::format(
        "{}={} ", name,
        has_query || mock::HoldsSecret(name, value) ? "\"$" + name + "\"" : ShellQuote(value));
  }
  return line + ShellLine(command);
}

Result StartRecord(const Assignment& assignment, const LaneContext& lane) {
  Result result{.name = assignment.name,
                .lane = lane.name,
                .location = assignment.place.text(),
                .tags = assignment.tags,
                .reason =
                    "the test process ended before the scenario did: it exited, crashed, was "
                    "killed or met CTest's timeout",
                .run = lane.run.id,
                .started_at = UtcNow(),
                .sections = assignment.sections,
                .rerun = RerunCommand(assignment.command),
                .missing_targets = lane.missing_targets,
                .not_applicable = assignment.not_applicable};
  if (assignment.target) result.target = {assignment.target->name(), assignment.target->binary()};
  return result;
}

void AddReceipt(Result& result, Stage& stage, const Receipt& receipt) {
  const Isolation& isolation = stage.processes().isolation();
  const bool host = stage.processes().used_host_network() || isolation.tier == Tier::kReaper ||
                    At(result.isolation, "/network") == "host";
  result.isolation = {{"tier", ToString(isolation.tier)},
                      {"network", host ? "host" : "loopback"},
                      {"why", isolation.why}};
  Append(result.cleanup["survivors"], receipt.survivors);
  Append(result.cleanup["allowed"], receipt.allowed);
  Append(result.cleanup["stopped"], receipt.stopped);
  Append(result.cleanup["removed"], receipt.removed);
  if (stage.sandbox().kept()) result.cleanup["kept_sandboxes"].push_back(stage.sandbox().root());
}

// The scenario's name, lane and run identify the record in the plan, and come from no process.
void Redact(Result& result, const mock::Redactor& redactor) {
  const auto mask = [&](std::string& text) { text = redactor.text(std::move(text)); };
  for (std::string* text : {&result.reason, &result.known_reason, &result.rerun,
                            &result.target.binary, &result.target.version})
    mask(*text);
  std::ranges::for_each(result.tags, mask);
  for (Json* json : {&result.cleanup, &result.sections, &result.isolation})
    *json = redactor.json(*json);
  for (Finding& finding : result.findings) mask(finding.cause);
  for (TargetGap& gap : result.missing_targets) mask(gap.reason);
  for (TargetGap& gap : result.not_applicable) mask(gap.reason);
  for (Observation& observation : result.observations) {
    mask(observation.name);
    observation.observed = redactor.json(observation.observed);
  }
  for (WitnessRecord& witness : result.witnesses) {
    mask(witness.name);
    mask(witness.expected);
    witness.observed = redactor.json(witness.observed);
    if (witness.turned_by) std::ranges::for_each(*witness.turned_by, mask);
  }
}

}  // namespace qa
