#include "runner/mcp_trial.h"

#include <fmt/core.h>

#include "agent/plugins.h"
#include "attempt/attempt.h"
#include "attempt/witnessing.h"
#include "base/text.h"
#include "qa/mcp.h"
#include "qa/mock/rules.h"
#include "qa/scenario.h"
#include "report/text.h"
#include "runner/grid_text.h"
#include "runner/sample_arguments.h"

namespace qa {
namespace {

using Parts = ScenarioParts;
using Rows = std::vector<std::vector<std::string>>;

constexpr Duration kTimeToEnd = std::chrono::seconds(3);
constexpr Duration kTrialTimeout = std::chrono::minutes(5);
constexpr std::ptrdiff_t kBytesOfAToken = 4;

void Tell(const std::string& section, const std::string& title,
          const std::vector<std::string>& columns, const Rows& rows) {
  Attempt::current().set_section(
      section, {{"kind", "table"}, {"title", title}, {"columns", columns}, {"rows", rows}});
}

void Require(const std::string& name, bool held, const Json& observed,
             const std::string& expected) {
  Witness(Attempt::current().assignment().place, name, {observed, held, expected});
}

// It starts in the caller's folder, unless that holds too much to be shown, as a home does.
UsersProgram ShownServer(const McpTrial& trial) {
  UsersProgram server =
      ShowProgram(Parts::sandbox(), Parts::processes(), "the MCP server", trial.server);
  if (!Parts::processes().run({{"test", "-d", server.directory}}).wait().succeeded())
    server.directory.clear();
  const std::filesystem::path script =
      trial.server.directory / ScriptIn(server.command).value_or("");
  if (!exists(script))
    throw InputError("the MCP server cannot start: its command names " + script.string() +
                     ", which does not exist");
  return server;
}

std::vector<Json> ListDirectly(const McpTrial& trial) {
  const UsersProgram server = ShownServer(trial);
  McpClient client(Parts::processes(), Parts::waiter(),
                   {server.command, "server", server.environment, server.directory});
  std::vector<Json> tools = client.list_tools();
  client.client().process()->stop();
  std::vector<std::string> names(tools.size());
  std::ranges::transform(tools, names.begin(),
                         [](const Json& tool) { return TextAt(tool, "/name"); });
  for (const auto& [name, arguments] : trial.calls) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("--call names {}, which the server does not have{}", Dump(name),
                                   DidYouMean(name, names)));
  }
  return tools;
}

void CheckAgainstProviders(const McpTrial& trial) {
  std::vector<mock::Tool> tools;
  for (const Json& tool : ListDirectly(trial))
    tools.push_back(
        {TextAt(tool, "/name"), "", TextAt(tool, "/description"), At(tool, "/inputSchema")});
  Rows refusals;
  for (const mock::Refusal& refusal : mock::CheckTools(tools))
    refusals.push_back({refusal.rule, refusal.message});
  Tell("refusals",
       refusals.empty() ? fmt::format("None of the four providers would refuse any of its {} tools",
                                      tools.size())
                        : "What a provider would refuse, if an agent passes it on unchanged",
       {"Rule", "Why"}, refusals);
  Require("the server lists tools", !tools.empty(), tools.size(), "is at least 1");
  Require("no provider would refuse a tool", refusals.empty(), refusals, "is empty");
}

// The name in the call itself or, if that was a script, in the call that the script made.
std::string NameForTheModel(const ActionResult& result, std::size_t number) {
  std::vector<std::string> nested;
  for (const Transcript& transcript : Parts::agent().stored_transcripts().transcripts) {
    for (const ToolUse& use : transcript.tools) {
      if (!use.wrapper.empty()) nested.push_back(use.name);
    }
  }
  return number < nested.size() ? fmt::format("{}, through {}", nested[number], result.tool)
                                : result.tool;
}

class AgentTrial {
 public:
  explicit AgentTrial(const McpTrial& trial) : trial_(trial) {}

  void run() {
    // If the server fails by itself, the other scenario says why, and this one what the agent did.
    try {
      tools_ = ListDirectly(trial_);
    } catch (const Halt&) {
      tools_.clear();
    }
    const std::ptrdiff_t bare_size = first_request_size(converse({}));
    Parts::agent().plugins().answer_for_servers([calls = trial_.calls](const Json& request) {
      const bool spared = At(request, "/method") == "tools/call" &&
                          !calls.contains(TextAt(request, "/params/name"));
      return spared
                 ? Json{{"content", {{{"type", "text"}, {"text", "This call was not passed on."}}}},
                        {"isError", true},
                        {"resultType", "complete"}}
                 : Json();
    });
    const UsersProgram shown = ShownServer(trial_);
    const McpServer& server = Parts::agent().load_mcp_server(
        trial_.name, shown.command, {shown.environment, "", shown.directory});
    const mock::Conversation& model = converse(tools_);
    const bool ended = Parts::waiter().within({.what = "the server to end",
                                               .ready = [&] { return server.running() == 0; },
                                               .timeout = kTimeToEnd});
    if (!Parts::agent().plugins().failures().empty()) return;
    const std::ptrdiff_t added = first_request_size(model) - bare_size;
    Tell("server", "The server", {"", ""},
         {{"connects", "yes"},
          {"adds to a request",
           fmt::format("{} bytes, or about {} tokens", added, added / kBytesOfAToken)},
          {"ends with the agent", ended ? "yes" : "no"}});
    examine_calls(server.calls(), Parts::agent().results(model));
    Require("the server ends with the agent", ended,
            {{"started", server.starts()}, {"running", server.running()}}, "has none running");
  }

 private:
  static std::ptrdiff_t first_request_size(const mock::Conversation& model) {
    return std::ssize(model.requests().at(0).body);
  }

  const mock::Conversation& converse(const std::vector<Json>& tools) const {
    const std::string prompt = Parts::token("prompt");
    mock::Conversation& model =
        Parts::mock().conversation(tools.empty() ? "no calls" : "calls", FirstPrompt(prompt));
    for (const Json& tool : tools) {
      const auto given = trial_.calls.find(TextAt(tool, "/name"));
      const Json arguments =
          given == trial_.calls.end() ? SampleArguments(At(tool, "/inputSchema")) : given->second;
      model.then(Parts::target().mcp(trial_.name, TextAt(tool, "/name"), arguments).unchecked());
    }
    model.then(Say("done"));
    Parts::agent().run(prompt);
    return model;
  }

  void examine_calls(const std::vector<McpCall>& arrived,
                     const std::vector<ActionResult>& results) const {
    Rows rows;
    std::vector<std::string> reached;
    std::vector<std::string> unreached;
    for (std::size_t number = 0; number < tools_.size(); ++number) {
      const std::string name = TextAt(tools_[number], "/name");
      const ActionResult result = number < results.size() ? results[number] : ActionResult();
      const bool came = std::ranges::count(arrived, name, &McpCall::tool) > 0;
      const bool called = trial_.calls.contains(name);
      rows.push_back({name, came ? "yes" : "no",
                      came ? NameForTheModel(result, reached.size()) : "",
                      came && !called ? "" : report::OneLine(result.text, 200)});
      (came ? reached : unreached).push_back(name);
      if (called)
        Require("the call of " + name + " succeeds", came && !result.failed(), result,
                "has not failed");
    }
    Tell("tools", "Its tools", {"Tool", "Reached", "Name for the model", "What the model was told"},
         rows);
    Require("the model can reach every tool", unreached.empty(),
            {{"reached", reached}, {"not reached", unreached}}, "has none that is not reached");
  }

  const McpTrial& trial_;
  std::vector<Json> tools_;
};

}  // namespace

std::vector<BatchEntry> TrialEntries(const McpTrial& trial, const std::vector<Target>& targets,
                                     const std::vector<std::string>& command) {
  const auto named = [&](const std::string& name) {
    return Assignment{.scenario = name,
                      .name = name,
                      .place = {"qa-lanes try", 0},
                      .timeout = kTrialTimeout,
                      .network = trial.network,
                      .command = command};
  };
  std::vector<BatchEntry> entries = {
      {named("Try.ServerFitsTheProviders"), [&] { CheckAgainstProviders(trial); }}};
  Assignment with_agent = named("Try.AgentReachesTheServer");
  with_agent.needs = {"mcp_server"};
  for (Assignment& assignment : OnEachTarget(with_agent, targets))
    entries.push_back({std::move(assignment), [&] { AgentTrial(trial).run(); }});
  return entries;
}

std::string TrialAccount(const report::MergedRun& run) {
  std::string text;
  for (const report::ScenarioHistory& scenario : run.scenarios) {
    const Result& result = scenario.last();
    text += scenario.target.empty()
                ? "The server by itself\n"
                : fmt::format("{} {}\n", scenario.target, result.target.version);
    if (result.sections.empty())
      text += "  " + report::OneLine(result.reason.substr(0, result.reason.find('\n'))) + "\n";
    for (const Json& section : result.sections) {
      Rows rows = section.at("rows");
      if (scenario.target.empty())
        text += fmt::format("  {}{}\n", TextAt(section, "/title"), rows.empty() ? "." : ":");
      if (!scenario.target.empty() && !TextAt(section, "/columns/0").empty())
        rows.insert(rows.begin(), {{}, section.at("columns")});
      text += TableText(rows, "  ");
    }
    text += "\n";
  }
  return text;
}

}  // namespace qa
