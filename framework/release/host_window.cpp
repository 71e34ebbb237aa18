#include "release/host_window.h"

#include "qa/json_pattern.h"
#include "release/packing.h"
#include "release/shared_step.h"
#include "target/description.h"

namespace qa {

Json HostWindow(const NpmSite& site, const std::filesystem::path& folder) {
  const std::filesystem::path& install = site.host.description().install;
  if (install.empty() || !std::filesystem::exists(install / "package.json")) return {};
  const Json pins = At(ReadJsonFile(install / "package.json"), "/dependencies");
  const Json peers = At(ReadJsonFile(folder / "package.json"), "/peerDependencies");
  for (const auto& [package, range] : peers.items()) {
    if (!pins.contains(package) || !range.is_string()) continue;
    Json window = {{"package", package}, {"range", range}};
    if (site.candidate.network != Network::kHost) {
      window["unlisted"] = "the candidate has no network";
      return window;
    }
    try {
      window["versions"] = PublishedVersions(site, package, range);
    } catch (const Obstructed& failure) {
      window["unlisted"] = failure.cause;
    }
    return window;
  }
  return {};
}

}  // namespace qa
