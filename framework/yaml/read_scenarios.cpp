// A file, its scenarios, and what each sets up.
#include <algorithm>

#include <fmt/core.h>

#include "agent/mcp_relay.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/placeholders.h"
#include "base/settings.h"
#include "base/text.h"
#include "sandbox/unexpanded_path.h"
#include "yaml/document.h"
#include "yaml/reading.h"

namespace qa::yaml {
namespace {

namespace fs = std::filesystem;

constexpr int kLongestTimeoutSeconds = 3600;

std::string ReadName(const Node& node) {
  static const Pattern kName(R"(\pL[\pL\pM\pN_]*)");
  if (!kName.match(node.text()))
    node.refuse(
        fmt::format("the name {} must be one word of letters and digits, such as TheServerAnswers",
                    Dump(node.text())));
  return node.text();
}

template <typename Check>
void CheckAt(const Node& node, const Check& check) {
  try {
    check();
  } catch (const InputError& error) {
    node.refuse(error.what());
  }
}

// Empty if that depends on the attempt.
fs::path BesideTheFile(const std::string& path, const ScenarioSpec& scenario) {
  const std::string beside = path.starts_with("${here}/") ? path.substr(path.find('/') + 1) : path;
  return beside.find("${") == std::string::npos ? (scenario.folder() / beside).lexically_normal()
                                                : "";
}

// One that is in the sandbox's project may come from "files".
std::string ReadPath(const Node& node, Reading& reading) {
  std::string path = reading.some_text(node);
  const fs::path file = BesideTheFile(path, reading.scenario);
  if (!file.empty() && !exists(file)) node.refuse(file.string() + " does not exist");
  return path;
}

void CheckNamedFiles(Reading& reading) {
  const Setup& setup = reading.scenario.setup;
  for (const Node& word : reading.named_files) {
    const fs::path path = fs::path(word.text()).lexically_normal();
    const bool may_be_in_project =
        setup.files.contains(path) || (!setup.copies.empty() && *path.begin() != "..");
    if (!may_be_in_project) ReadPath(word, reading);
  }
}

Json ReadCommand(const Node& node, Reading& reading) {
  if (node.is_scalar() && node.text().find(' ') != std::string::npos &&
      !node.text().starts_with("${here}/"))
    node.refuse("no shell splits a command; write its words as a list, such as [node, server.js]");
  Json words = Json::array();
  for (const Node& word : node.one_or_more()) words.push_back(reading.text(word));
  if (TextAt(words, "/0").empty()) node.refuse("the command is empty");
  const std::optional<std::string> script = ScriptIn(words);
  for (const Node& word : node.one_or_more()) {
    const bool is_path = word.text() == words.front() && word.text().find('/') != std::string::npos;
    if (is_path || (word.text() == script && script != words.front()))
      reading.named_files.push_back(word);
  }
  return words;
}

void ReadVariables(const Node& map, Json& variables, Reading& reading) {
  static const Pattern kName(R"([A-Za-z_]\w*)");
  for (const Node& variable : map.members()) {
    if (!kName.match(variable.key))
      variable.refuse(Dump(variable.key) + " cannot be the name of a variable");
    variables[variable.key] = reading.text(variable);
  }
}

void ReadServer(const Node& entry, Reading& reading) {
  entry.members(NamesIn("server"));
  const Node* url = entry.find("url");
  reading.need(url == nullptr ? "mcp_server" : "mcp_http_server");
  reading.allows_port = url != nullptr;
  const std::size_t earlier_files = reading.named_files.size();
  ServerSetup server{entry.key, ReadCommand(entry.at("command"), reading)};
  if (const Node* folder = entry.find("cwd")) {
    server.directory = ReadPath(*folder, reading);
    reading.named_files.resize(earlier_files);  // They start there.
  }
  if (url != nullptr) {
    server.url = reading.some_text(*url);
    CheckAt(*url, [&] { ReadLoopbackUrl(Bind(server.url, "port", "1")); });
  }
  if (const Node* variables = entry.find("env"))
    ReadVariables(*variables, server.environment, reading);
  reading.allows_port = false;
  std::vector<ServerSetup>& servers = reading.scenario.setup.loaded.servers;
  std::erase_if(servers, [&](const ServerSetup& shared) { return shared.name == server.name; });
  servers.push_back(std::move(server));
}

void ReadHook(const Node& entry, Reading& reading) {
  const std::vector<std::string> events = NamesIn("hooks");
  reading.need("hook");
  for (std::size_t number = 0; number < events.size(); ++number) {
    const auto event = static_cast<HookEvent>(number);
    if (ToString(event) == entry.key)
      reading.scenario.setup.loaded.hooks.emplace_back(event, ReadCommand(entry, reading));
  }
}

void ReadOption(const Node& entry, Reading& reading) {
  std::optional<std::vector<std::string>> names = reading.need_supply("options", entry, entry.key);
  names ? entry.members(*names) : entry.members();
  reading.scenario.setup.options.emplace_back(entry.key, reading.json(entry));
}

void ReadSetup(const Node& map, Reading& reading) {
  Setup& setup = reading.scenario.setup;
  for (const Node& part : map.members()) {
    const std::string& key = part.key;
    if (key == "env") ReadVariables(part, setup.environment, reading);
    if (key == "hooks") part.members(NamesIn("hooks"));
    if (key == "files" || key == "mcp" || key == "hooks" || key == "use") {
      for (const Node& entry : part.members()) {
        if (key == "files" && !entry.key.starts_with("${"))
          CheckAt(entry, [&] { RejectUnexpandedPrefix(entry.key); });
        if (key == "files")
          setup.files[reading.some_text({Node::Kind::kQuoted, entry.file, entry.line, entry.key})] =
              reading.text(entry);
        if (key == "mcp") ReadServer(entry, reading);
        if (key == "hooks") ReadHook(entry, reading);
        if (key == "use") ReadOption(entry, reading);
      }
    } else if (key == "copy" || key == "skills" || key == "plugins" || key == "extensions") {
      const std::string kind = key.substr(0, key.size() - 1);
      if (key != "copy") reading.need(kind);
      for (const Node& item : part.one_or_more()) {
        const std::string path = ReadPath(item, reading);
        if (const fs::path folder = BesideTheFile(path, reading.scenario);
            key == "skills" && !folder.empty())
          CheckAt(item, [&] { CheckSkillFolder(folder); });
        if (const fs::path plugin = BesideTheFile(path, reading.scenario);
            (key == "plugins" || key == "extensions") && !plugin.empty())
          CheckAt(item, [&] { RejectEmptyPlugin(plugin); });
        key == "copy" ? setup.copies.push_back(path) : setup.loaded.paths.push_back({kind, path});
      }
    }
  }
}

void ReadOptions(const Node& map, Reading& reading) {
  ScenarioSpec& scenario = reading.scenario;
  for (const Node& part : map.members()) {
    if (part.key == "timeout")
      scenario.options.timeout = std::chrono::seconds(part.number(1, kLongestTimeoutSeconds));
    if (part.key == "network")
      scenario.options.network =
          part.word({"host", "loopback"}) == "host" ? Network::kHost : Network::kLoopback;
    if (part.key != "needs" && part.key != "tags" && part.key != "targets") continue;
    if (part.key == "targets") scenario.targets.clear();
    for (const Node& item : part.one_or_more()) {
      if (part.key == "needs") reading.need(item.text());
      if (part.key == "tags") scenario.options.tags.push_back(item.text());
      if (part.key == "targets") scenario.targets.push_back(item.text());
    }
  }
}

void ReadTurn(const Node& map, Reading& reading) {
  ScenarioSpec& scenario = reading.scenario;
  UserTurn turn{reading.some_text(map.at("prompt"))};
  if (const Node* fails = map.find("fails")) turn.fails = fails->boolean();
  if (scenario.source == ModelSource::kScript) {
    turn.model = ReadSteps(map.at("model"), reading);
  } else if (const Node* model = map.find("model"); model != nullptr && !model->is_scalar()) {
    model->refuse("the scenario's model is a real one, so its turns have no steps");
  }
  scenario.turns.push_back(std::move(turn));
}

void ReadTurns(const Node& map, Reading& reading) {
  const Node* model = map.find("model");
  if (model != nullptr && model->is_scalar())
    reading.scenario.source =
        model->word({"cassette", "live"}) == "live" ? ModelSource::kLive : ModelSource::kCassette;
  if (reading.scenario.source == ModelSource::kLive) reading.scenario.options.opt_in = "live";
  const Node& first = KindOf(map, {"prompt", "turns"}, "a scenario");
  if (first.key == "prompt") return ReadTurn(map, reading);
  for (const Node* misplaced :
       {model != nullptr && !model->is_scalar() ? model : nullptr, map.find("fails")}) {
    if (misplaced != nullptr)
      misplaced->refuse(Dump(misplaced->key) + " belongs to one of the \"turns\"");
  }
  if (first.items().empty()) first.refuse("a scenario needs at least one turn");
  if (first.items().size() > 1) reading.need("resume");
  for (const Node& turn : first.items()) {
    turn.members(NamesIn("turn"));
    ReadTurn(turn, reading);
  }
}

void ReadScenario(const Node& map, const Node& top, std::vector<ScenarioSpec>& scenarios) {
  map.members(NamesIn("scenario"));
  ScenarioSpec scenario{ReadName(top.at("suite")), ReadName(map.at("name")), false, map.place()};
  Reading reading(scenario);
  for (const Node* part : {top.find("shared"), &map}) {
    if (part == nullptr) continue;
    ReadOptions(*part, reading);
    ReadSetup(*part, reading);
  }
  CheckNamedFiles(reading);
  ReadTurns(map, reading);
  scenario.witnesses = ReadWitnesses(map.at("witness"), reading);
  scenarios.push_back(scenario);
  const Node* control = map.find("control");
  if (control == nullptr) return;
  const Loaded& loaded = scenario.setup.loaded;
  if (loaded.servers.empty() && loaded.hooks.empty() && loaded.paths.empty())
    control->refuse("a control runs without what the scenario loads, and it loads nothing");
  scenario.is_control = true;
  scenario.place = control->place();
  scenario.setup.loaded = {};
  scenario.scenario_witnesses = std::exchange(scenario.witnesses, ReadWitnesses(*control, reading));
  scenarios.push_back(std::move(scenario));
}

}  // namespace

std::vector<ScenarioSpec> ParseScenarios(const std::string& text, const fs::path& file) {
  std::vector<ScenarioSpec> scenarios;
  for (const Node& top : ParseDocuments(text, file)) {
    if (const Node* version = top.find("schema"); version != nullptr && version->text() != "1")
      version->refuse(
          fmt::format("\"schema\" is {}, and this QA Lanes reads only 1", version->text()));
    top.members(NamesIn(""));
    if (const Node* shared = top.find("shared")) shared->members(NamesIn("shared"));
    const Node& list = top.at("scenarios");
    if (list.items().empty()) list.refuse("the list of scenarios is empty");
    for (const Node& map : list.items()) ReadScenario(map, top, scenarios);
  }
  return scenarios;
}

std::vector<ScenarioSpec> ReadScenarios(const fs::path& file) {
  return ParseScenarios(ReadTextFile(file, kLargestDocument), file);
}

}  // namespace qa::yaml
