#include "release/shared_step.h"

#include "attempt/attempt.h"
#include "base/digest.h"
#include "base/files.h"

namespace qa {

Json OncePerRun(const std::string& key,
                const std::function<Json(const std::filesystem::path&)>& step) {
  Attempt& attempt = Attempt::current();
  const std::filesystem::path folder =
      OpenSharedFolder(attempt.lane().run) / Sha256(key).substr(0, 16);
  const std::filesystem::path receipt = folder.string() + ".json";
  const Lease lease("release:" + Sha256(folder.string()).substr(0, 16), attempt.waiter());
  if (!std::filesystem::exists(receipt)) {
    std::filesystem::remove_all(folder);  // What a row left that was killed halfway.
    std::filesystem::create_directory(folder);
    Json outcome;
    try {
      outcome["value"] = step(folder);
    } catch (const Obstructed& obstructed) {
      outcome = {{"obstacle", static_cast<int>(obstructed.obstacle)},
                 {"cause", attempt.waiter().timeline().redactor().text(obstructed.cause)}};
    }
    ReplaceFile(receipt, Dump(outcome));
  }
  const Json outcome = ReadJsonFile(receipt);
  if (outcome.contains("value")) return outcome["value"];
  const auto obstacle = static_cast<Obstacle>(outcome.at("obstacle").get<int>());
  attempt.note_obstacle(obstacle);
  Untested(outcome.at("cause"),
           obstacle == Obstacle::kRegistryUnreachable ? Layer::kHarness : Layer::kProduct);
}

}  // namespace qa
