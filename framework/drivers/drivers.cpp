#include "drivers/drivers.h"

#include <map>

#include <fmt/core.h>

#include "base/text.h"
#include "drivers/acp/acp.h"
#include "drivers/claude/claude.h"
#include "drivers/codex/codex.h"
#include "drivers/command/command.h"
#include "drivers/pi/pi.h"

namespace qa {
namespace {

std::map<std::string, std::shared_ptr<const Driver>>& RegisteredDrivers() {
  static std::map<std::string, std::shared_ptr<const Driver>> drivers = {
      {"acp", acp::MakeDriver()},
      {"claude", claude::MakeDriver()},
      {"codex", codex::MakeDriver()},
      {"command", command::MakeDriver()},
      {"pi", pi::MakeDriver()}};
  return drivers;
}

}  // namespace

bool RegisterDriver(const std::string& name, std::shared_ptr<const Driver> driver) {
  RegisteredDrivers()[name] = std::move(driver);
  return true;
}

const Driver& DriverNamed(const std::string& name) {
  std::vector<std::string> known;
  for (const auto& [registered, driver] : RegisteredDrivers()) {
    if (registered == name) return *driver;
    known.push_back(registered);
  }
  throw InputError(fmt::format("unknown driver \"{}\"; this program has: {}", name, Listed(known)));
}

const Driver& DriverOf(const Target& target) { return DriverNamed(target.spec().driver); }

std::optional<Features> DriverFeatures(const TargetSpec& spec) {
  const auto found = RegisteredDrivers().find(spec.driver);
  if (found == RegisteredDrivers().end()) return std::nullopt;
  Features features = found->second->features(spec.driver_options);
  if (!spec.transcript_query.empty()) features.insert(Feature::kTranscripts);
  // Thread::read() falls back on the transcript.
  if (features.contains(Feature::kTranscripts) && !spec.transcripts.empty())
    features.insert(Feature::kHistory);
  return features;
}

}  // namespace qa
