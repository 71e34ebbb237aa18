// The scenarios of a *.qa.yaml file, read and checked; docs/yaml.md has the format. Texts still
// hold their placeholders.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "attempt/assignment.h"
#include "qa/hook.h"
#include "qa/scenario.h"

namespace qa::yaml {

// Matches a placeholder, or the escape "$${".
inline constexpr const char* kPlaceholderPattern = R"(\$\$\{|\$\{[^}]*\})";

struct ModelStep {
  std::string kind;  // "say", "error", "call", "delegate", or "action" for any of the target's.
  std::string name;  // Of the action, the tool or the child.
  Json values;
  std::optional<Fault> fault;
  std::vector<ModelStep> childs_model;

  bool has_result() const { return kind != "say" && kind != "error"; }
};

struct UserTurn {
  std::string prompt;
  std::vector<ModelStep> model;
  bool fails = false;
};

struct WitnessSpec {
  std::string name;
  SourcePlace place;
  std::string subject;  // "file", "result", "answer"...
  Json which;           // The subject's value: a path, a number, a name.
  std::string child;
  Json checks;  // By name. "contains" and "lacks" are lists.
  // No witness checks more of this result than what it lacks, so its call must have succeeded.
  bool requires_success = false;
};

struct ServerSetup {
  std::string name;
  Json command;
  Json environment = Json::object();
  std::string url;
  std::string directory;
};

// What a control goes without.
struct Loaded {
  std::vector<ServerSetup> servers;
  std::vector<std::pair<HookEvent, Json>> hooks;
  std::vector<std::pair<std::string, std::string>> paths;  // "skill", "plugin" or "extension".
};

struct Setup {
  std::vector<std::string> copies;
  Json files = Json::object();
  Json environment = Json::object();
  std::vector<std::pair<std::string, Json>> options;
  Loaded loaded;
};

enum class ModelSource { kScript, kCassette, kLive };

struct ScenarioSpec {
  std::string suite;
  std::string name;
  bool is_control = false;
  SourcePlace place;
  ScenarioOptions options;
  std::vector<std::string> targets;
  Setup setup;
  ModelSource source = ModelSource::kScript;
  std::vector<UserTurn> turns;
  std::vector<WitnessSpec> witnesses;
  // In a control, those of its scenario. At least one of them must not pass there.
  std::vector<WitnessSpec> scenario_witnesses;
  std::set<std::string> placeholders;

  std::filesystem::path folder() const { return std::filesystem::path(place.file).parent_path(); }
};

// Every *.qa.yaml, and other YAML files that have the keys of scenarios, also behind symbolic
// links. Hidden entries, node_modules and other checkouts are not searched.
std::set<std::filesystem::path> ScenarioFilesBelow(const std::filesystem::path& folder);
// A directory means those, and what could not be searched is named on stderr. Throws InputError if
// a directory has none.
std::vector<std::filesystem::path> ScenarioFiles(const std::vector<std::string>& places);

// Both throw InputError with the file and the line of a mistake.
std::vector<ScenarioSpec> ParseScenarios(const std::string& text,
                                         const std::filesystem::path& file);
std::vector<ScenarioSpec> ReadScenarios(const std::filesystem::path& file);

// The JSON Schema of the format, for editors.
std::string_view ScenariosSchema();

}  // namespace qa::yaml
