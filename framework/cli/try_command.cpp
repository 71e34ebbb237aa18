#include <fmt/format.h>

#include "base/files.h"
#include "base/secret_shapes.h"
#include "base/settings.h"
#include "cli/command.h"
#include "process/capture.h"
#include "runner/mcp_trial.h"
#include "yaml/shell_lookup.h"

namespace qa::cli {
namespace {

struct TryArguments {
  bool mcp = false;
  bool online = false;
  std::vector<std::string> command;
  std::string targets;
  std::string name = "server";
  std::vector<std::string> variables;
  std::vector<std::string> calls;
};

// NAME=VALUE, where the value may be left out.
std::pair<std::string, std::optional<std::string>> NameAndValue(const std::string& typed) {
  const std::size_t equals = typed.find('=');
  if (equals == std::string::npos) return {typed, std::nullopt};
  return {typed.substr(0, equals), typed.substr(equals + 1)};
}

McpTrial TrialOf(const TryArguments& arguments) {
  const std::filesystem::path here = std::filesystem::current_path();
  McpTrial trial{arguments.name,
                 {yaml::AsRunIn(here, arguments.command), {}, here},
                 arguments.online ? Network::kHost : Network::kLoopback};
  for (const std::string& typed : arguments.variables) {
    const auto [name, value] = NameAndValue(typed);
    if (!value && Variable(name).empty())
      throw InputError(fmt::format("--env {}: that variable is not set", name));
    trial.server.environment[name] = value.value_or(Variable(name));
  }
  for (const std::string& typed : arguments.calls) {
    const auto [tool, value] = NameAndValue(typed);
    if (!(trial.calls[tool] = ParseJson(value.value_or("{}"), "--call " + tool)).is_object())
      throw InputError(fmt::format("--call {}: the arguments must be a JSON object", tool));
  }
  return trial;
}

// For the evidence, and so without its secrets.
std::vector<std::string> ThisCommandLine(const McpTrial& trial) {
  mock::Redactor redactor;
  for (const auto& [name, value] : trial.server.environment) redactor.add_variable(name, value);
  std::vector<std::string> words = caller::NulTerminated(ReadFile("/proc/self/cmdline"));
  LearnSecrets(fmt::to_string(fmt::join(words, " ")), redactor);
  for (std::string& word : words) word = redactor.text(word);
  return words;
}

int TryServer(const TryArguments& arguments) {
  const McpTrial trial = TrialOf(arguments);
  unsetenv("QA_MUTATE");  // There is no script of the user's to examine.
  const BatchRun batch("try", arguments.targets);
  return batch.run(TrialEntries(trial, batch.chosen(), ThisCommandLine(trial)),
                   {.account = TrialAccount});
}

}  // namespace

Command TryCommand() {
  const auto arguments = std::make_shared<TryArguments>();
  return {
      "try",
      "Check an MCP server on real agents, with no scenario written. Exits as `verdict` does",
      {{"--mcp", &arguments->mcp, "The command starts an MCP server on stdio", "", true},
       {"COMMAND", &arguments->command, "The program and its arguments, after --", "", true},
       {"--target", &arguments->targets, "The agents (default: QA_TARGETS, or codex,pi)", "A,B"},
       {"--name", &arguments->name, "The name that users give the server (default: server)",
        "NAME"},
       {"--env", &arguments->variables, "A variable for the server; without a value, yours",
        "NAME[=VALUE]"},
       {"--online", &arguments->online, "Give the server and the agent this machine's network"},
       {"--call", &arguments->calls, "Really call this tool; no other is called", "TOOL[=JSON]"}},
      [arguments] { return TryServer(*arguments); }};
}

}  // namespace qa::cli
