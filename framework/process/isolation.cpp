#include <fmt/core.h>

#include "base/settings.h"
#include "base/text.h"
#include "process/containment.h"
#include "process/keeper_client.h"

namespace qa {
namespace {

constexpr const char* kNamespacesRemediation =
    "to allow user namespaces, start a container with --security-opt seccomp=unconfined "
    "--security-opt apparmor=unconfined --security-opt systempaths=unconfined, or on Ubuntu 24.04 "
    "run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0";
constexpr const char* kLandlockRemediation =
    "use Linux 5.19 or later with Landlock enabled, and Docker 23 or later";

std::optional<Tier> GetForcedTier() {
  const std::vector<std::string> names = SplitList(LowerCase(Variable("QA_ISOLATION")));
  if (names.empty()) return std::nullopt;
  for (const Tier tier : {Tier::kNamespaces, Tier::kLandlock, Tier::kReaper}) {
    if (names == std::vector{ToString(tier)}) return tier;
  }
  throw InputError(fmt::format("QA_ISOLATION is \"{}\"; it must be namespaces, landlock or reaper",
                               Variable("QA_ISOLATION")));
}

std::string DescribeRefusal(Tier tier, const KeeperClient& keeper) {
  return fmt::format("{}; {}", keeper.refusal(),
                     tier == Tier::kNamespaces ? kNamespacesRemediation : kLandlockRemediation);
}

}  // namespace

std::string ToString(Tier tier) {
  if (tier == Tier::kNamespaces) return "namespaces";
  return tier == Tier::kLandlock ? "landlock" : "reaper";
}

std::unique_ptr<KeeperClient> StartKeeper(const std::filesystem::path& root,
                                          const Containment& containment, Isolation& chosen) {
  const std::optional<Tier> forced = GetForcedTier();
  chosen = {forced.value_or(Tier::kNamespaces)};
  if (chosen.tier != Tier::kNamespaces) {
    chosen.why =
        fmt::format("QA_ISOLATION={} forces it; unset that variable", ToString(chosen.tier));
  }
  auto keeper = std::make_unique<KeeperClient>(chosen.tier, root, containment);
  if (keeper->refusal().empty()) return keeper;
  const std::string refusal = DescribeRefusal(chosen.tier, *keeper);
  if (forced) {
    throw InputError(
        fmt::format("QA_ISOLATION is {}, but this machine {}", ToString(*forced), refusal));
  }
  chosen = {Tier::kLandlock, refusal};
  keeper = std::make_unique<KeeperClient>(Tier::kLandlock, root, containment);
  if (keeper->refusal().empty()) return keeper;
  throw InputError(fmt::format(
      "this machine cannot isolate an agent, so none was started. Choose a tier:\n"
      "  namespaces: {}\n  landlock: {}\n"
      "  reaper: set QA_ISOLATION=reaper, if the agent may read, change and connect to all that "
      "you can",
      refusal, DescribeRefusal(Tier::kLandlock, *keeper)));
}

Isolation ChooseIsolation(const std::filesystem::path& keeper) {
  Isolation chosen;
  StartKeeper({}, {.keeper = keeper}, chosen);
  return chosen;
}

}  // namespace qa
