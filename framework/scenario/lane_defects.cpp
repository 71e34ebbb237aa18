#include "scenario/lane_defects.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "scenario/registry.h"

namespace qa {

std::vector<KnownDefect> LaneDefects(
    const std::string& file, const Catalog& catalog,
    const std::function<bool(const std::string&)>& is_declared_elsewhere) {
  if (file.empty()) return {};
  std::vector<KnownDefect> defects = ReadKnownDefects(file);
  const std::vector<std::string> scenarios = DeclaredNames();
  const std::vector<std::string> targets = catalog.folder_names();
  for (const KnownDefect& defect : defects) {
    // One file may serve several lanes, so only this lane's suites are checked.
    const auto in_its_suite = [&](const internal::Declaration& one) {
      return defect.scenario.starts_with(one.suite + ".");
    };
    if (std::ranges::none_of(Declarations(), in_its_suite)) continue;
    if (std::ranges::count(scenarios, defect.scenario) == 0) {
      if (is_declared_elsewhere && is_declared_elsewhere(defect.scenario)) continue;
      throw InputError(fmt::format(
          "{}: there is no scenario \"{}\"; name it as Suite.Name, without the target{}", file,
          defect.scenario, DidYouMean(defect.scenario, scenarios)));
    }
    const std::string target = WithoutVersion(defect.subject);
    if (defect.of_candidate || std::ranges::count(targets, target) > 0) continue;
    throw InputError(fmt::format(
        "{}: the entry for {} names the target {}, which is not in the lane's TARGET_PATH, in "
        "QA_TARGET_PATH or among the shipped ones{}",
        file, defect.scenario, Dump(defect.subject), DidYouMean(target, targets)));
  }
  if (SwitchIsOn("QA_STRICT")) defects.clear();
  return defects;
}

}  // namespace qa
