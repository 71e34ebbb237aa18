#include "attempt/assignment.h"

#include <fmt/ranges.h>

#include "base/text.h"

namespace qa {
namespace {

std::vector<std::string> NeedsLackedBy(const Target& target, std::vector<std::string> needs) {
  std::erase_if(needs, [&](const std::string& need) { return target.has(need); });
  return needs;
}

std::string WhyNotApplicable(const Target& target, const Assignment& scenario) {
  const std::vector<std::string>& only = scenario.only_on;
  if (!only.empty() && std::ranges::count(only, WithoutVersion(target.name())) == 0)
    return fmt::format("The scenario is for {} alone.", Listed(only));
  for (const std::string& need : NeedsLackedBy(target, scenario.needs)) {
    if (std::string why = target.why_lacking(need); !why.empty()) return why;
  }
  return "";
}

}  // namespace

std::vector<Assignment> OnEachTarget(Assignment scenario, const std::vector<Target>& chosen) {
  std::vector<Target> applicable;
  std::vector<std::string> reasons;
  for (const Target& target : chosen) {
    if (const std::string why = WhyNotApplicable(target, scenario); why.empty()) {
      applicable.push_back(target);
    } else {
      scenario.not_applicable.push_back({target.name(), why});
      reasons.push_back(fmt::format("it does not apply to {}: {}", target.name(), why));
    }
  }
  if (applicable.empty()) {
    scenario.out_of_reach = fmt::to_string(fmt::join(reasons, "; "));
    return {std::move(scenario)};
  }
  std::vector<Assignment> assignments;
  for (const Target& target : applicable) {
    Assignment& one = assignments.emplace_back(scenario);
    one.name += "/" + target.name();
    const std::vector<std::string> lacked = NeedsLackedBy(target, one.needs);
    one.target = lacked.empty() ? target.with(one.needs) : target;
    if (!lacked.empty())
      one.out_of_reach = fmt::format("{} lacks the capability {}", target.name(), Listed(lacked));
  }
  return assignments;
}

std::string CureForLack(const Assignment& assignment, const Catalog& catalog) {
  constexpr std::string_view kInFile =
      R"(add the capability to the target file, or say under "lacks" there why it does not apply)";
  for (const std::string& name : catalog.names()) {
    try {
      if (NeedsLackedBy(catalog.load(name), assignment.needs).empty())
        return fmt::format("Run it with QA_TARGETS={}, {}", name, kInFile);
    } catch (const InputError&) {
      continue;  // A broken target that nobody chose is no cure, and no reason to stop.
    }
  }
  return fmt::format("No known target has all that it needs; {}", kInFile);
}

std::vector<TargetGap> MissingAmong(const std::vector<Target>& chosen) {
  std::vector<TargetGap> missing;
  for (const Target& target : chosen) {
    if (target.runnable()) continue;
    missing.push_back({target.name(), target.missing() + " (or leave it out with QA_TARGETS)"});
  }
  return missing;
}

}  // namespace qa
