#include "evidence/result.h"

#include <array>
#include <ctime>

#include <fmt/core.h>

#include "base/files.h"

namespace qa {

void to_json(Json& json, const WitnessRecord& witness) {
  json = {{"name", witness.name},
          {"observed", witness.observed},
          {"held", witness.held},
          {"expected", witness.expected},
          {"location", witness.location}};
  if (witness.turned_by) json["turned_by"] = *witness.turned_by;
}

void from_json(const Json& json, WitnessRecord& witness) {
  witness = {json.value("name", ""), json.value("observed", Json()), json.value("held", false),
             json.value("expected", ""), json.value("location", "")};
  if (json.contains("turned_by")) json["turned_by"].get_to(witness.turned_by.emplace());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Observation, name, observed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TargetRecord, name, binary, version, sha256)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TargetGap, target, reason)

namespace {

constexpr std::array kObstacleNames = {"",
                                       "named-target-missing",
                                       "registry-unreachable",
                                       "host-will-not-start",
                                       "candidate-broken",
                                       "lane-unlisted",
                                       "never-started"};

Outcome OutcomeNamed(const std::string& name) {
  for (const Outcome outcome :
       {Outcome::kPass, Outcome::kFail, Outcome::kUntested, Outcome::kSkipped}) {
    if (ToString(outcome) == name) return outcome;
  }
  throw std::invalid_argument("unknown outcome " + Dump(name));
}

// A layer that a later version adds is not the product.
Layer LayerNamed(const std::string& name) {
  for (const Layer layer : {Layer::kProduct, Layer::kScenario}) {
    if (ToString(layer) == name) return layer;
  }
  return Layer::kHarness;
}

Obstacle ObstacleNamed(const std::string& name) {
  for (std::size_t index = 0; index < kObstacleNames.size(); ++index) {
    if (name == kObstacleNames.at(index)) return static_cast<Obstacle>(index);
  }
  throw std::invalid_argument("unknown obstacle " + Dump(name));
}

Result ResultFrom(const Json& json) {
  Result result;
  const auto optional = [&](const char* key, auto& member) {
    if (const auto found = json.find(key); found != json.end()) found->get_to(member);
  };
  json.at("name").get_to(result.name);
  json.at("lane").get_to(result.lane);
  result.outcome = OutcomeNamed(json.at("outcome"));
  result.finished = json.value("finished", true);
  result.obstacle = ObstacleNamed(json.value("obstacle", ""));
  optional("location", result.location);
  optional("tags", result.tags);
  optional("reason", result.reason);
  optional("known", result.known);
  optional("known_reason", result.known_reason);
  optional("run", result.run);
  optional("attempt", result.attempt);
  optional("started_at", result.started_at);
  optional("duration_ms", result.duration_ms);
  optional("target", result.target);
  optional("witnesses", result.witnesses);
  optional("observations", result.observations);
  optional("isolation", result.isolation);
  optional("cleanup", result.cleanup);
  optional("sections", result.sections);
  optional("rerun", result.rerun);
  optional("missing_targets", result.missing_targets);
  optional("not_applicable", result.not_applicable);
  for (const Json& finding : json.value("findings", Json::array())) {
    result.findings.push_back({OutcomeNamed(finding.at("outcome")), LayerNamed(finding.at("layer")),
                               finding.at("cause")});
  }
  return result;
}

}  // namespace

bool WitnessRecord::saw_something() const {
  return observed.is_string() ? !observed.get_ref<const std::string&>().empty() : !observed.empty();
}

std::string UtcNow() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", gmtime_r(&now.tv_sec, &parts));
  return fmt::format("{}.{:03}Z", text.data(), now.tv_nsec / 1'000'000);
}

Json ToJson(const Result& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) {
    findings.push_back({{"outcome", ToString(finding.outcome)},
                        {"layer", ToString(finding.layer)},
                        {"cause", finding.cause}});
  }
  Json json = {{"schema", kResultSchema},
               {"name", result.name},
               {"lane", result.lane},
               {"location", result.location},
               {"tags", result.tags},
               {"finished", result.finished},
               {"outcome", ToString(result.outcome)},
               {"reason", result.reason},
               {"findings", findings},
               {"known", result.known},
               {"known_reason", result.known_reason},
               {"obstacle", kObstacleNames.at(static_cast<std::size_t>(result.obstacle))},
               {"run", result.run},
               {"attempt", result.attempt},
               {"started_at", result.started_at},
               {"duration_ms", result.duration_ms},
               {"target", result.target},
               {"witnesses", result.witnesses},
               {"observations", result.observations},
               {"isolation", result.isolation},
               {"cleanup", result.cleanup},
               {"sections", result.sections},
               {"rerun", result.rerun}};
  if (!result.missing_targets.empty()) json["missing_targets"] = result.missing_targets;
  if (!result.not_applicable.empty()) json["not_applicable"] = result.not_applicable;
  return json;
}

void WriteResult(const Result& result, const std::filesystem::path& folder) {
  ReplaceFile(folder / "result.json", Dump(ToJson(result), 1) + "\n");
}

Result ReadResult(const std::filesystem::path& file) {
  const Json json = ReadJsonFile(file);
  try {
    const double schema = json.value("schema", 1.0);  // An int could wrap around.
    if (schema <= kResultSchema) return ResultFrom(json);
    throw NewerSchemaError(
        fmt::format("{}: schema {} is newer than this QA Lanes reads ({}); upgrade it",
                    file.string(), schema, kResultSchema));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace qa
