#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "attempt/attempt.h"
#include "base/settings.h"
#include "qa/lane.h"
#include "qa/live.h"
#include "qa/mock/cassette.h"
#include "qa/mock/internal/hooks.h"
#include "qa/scenario.h"

namespace qa {
namespace {

std::string WithProvider(const std::string& more_variables) {
  return more_variables + "QA_LIVE_URL=<the provider's URL> QA_LIVE_API_KEY=<key> " +
         Attempt::current().rerun();
}

// A real model chooses the commands that the agent runs.
void RequireConfinement() {
  const Isolation& isolation = ScenarioParts::processes().isolation();
  if (isolation.tier != Tier::kReaper || SwitchIsOn("QA_LIVE_UNCONFINED")) return;
  Untested(fmt::format("under the isolation tier \"reaper\", a real model could run any command as "
                       "you, with your files and your network. Use another tier ({}), "
                       "or accept that with QA_LIVE_UNCONFINED=1",
                       isolation.why),
           Layer::kHarness);
}

mock::Upstream UpstreamOrSkip() {
  mock::Upstream upstream = mock::Upstream::FromEnvironment();
  if (upstream.url.empty()) ScenarioParts::skip("it needs a real model. Run: " + WithProvider(""));
  ScenarioParts::waiter().timeline().redactor().add_secret(upstream.api_key);
  ScenarioParts::observe("the real provider", upstream.public_url());
  RequireConfinement();
  Attempt::current().note_host_network();
  return upstream;
}

std::filesystem::path CassetteIn(const std::filesystem::path& folder) {
  std::string name = Attempt::current().assignment().name;
  std::ranges::replace(name, '/', '.');
  return internal::Lane().folder / folder / (name + ".json");
}

}  // namespace

void UseCassette(const std::filesystem::path& folder) {
  const std::filesystem::path file = CassetteIn(folder);
  const mock::Aliases aliases = {{"root", ScenarioParts::sandbox().root()},
                                 {"model_url", ScenarioParts::mock().url()}};
  const std::optional<Target>& target = Attempt::current().assignment().target;
  const mock::RelayPatterns relayed = target ? target->spec().relayed : mock::RelayPatterns();
  if (SwitchIsOn("QA_RECORD")) {
    const mock::Recorder recorder(ScenarioParts::mock(), UpstreamOrSkip(), aliases, relayed,
                                  &ScenarioParts::waiter().timeline().redactor());
    Attempt::current().after_teardown([recorder, file](bool passing) {
      if (passing) recorder.save(file);
    });
    return;
  }
  const std::string command = WithProvider("QA_RECORD=1 ");
  if (!std::filesystem::exists(file)) {
    ScenarioParts::skip(
        fmt::format("there is no cassette {}. Record it with: {}", file.string(), command));
  }
  ScenarioParts::observe("the cassette", file);
  mock::Replay(ScenarioParts::mock(), file, "Record it again with: " + command, aliases, relayed);
}

mock::Conversation& UseLiveModel() {
  // Written on the provider's thread, and read once that has ended.
  const auto choices = std::make_shared<Json>(Json::array());
  const Step forward = mock::internal::Overheard(
      mock::Forward(UpstreamOrSkip()), [choices](const Json& said) { choices->push_back(said); });
  Attempt::current().after_teardown(
      [choices](bool) { ScenarioParts::observe("what the model chose", *choices); });
  return ScenarioParts::mock().conversation("live").then(forward.repeated().unchecked());
}

}  // namespace qa
