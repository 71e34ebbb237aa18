#include "qa/agent.h"

#include <algorithm>
#include <list>
#include <map>

#include <fmt/core.h>

#include "agent/command_mutants.h"
#include "agent/event_log.h"
#include "agent/plugins.h"
#include "agent/setup.h"
#include "base/files.h"
#include "base/mutants.h"
#include "process/pidfd.h"

namespace qa {

namespace fs = std::filesystem;

struct Agent::State {
  Target target;
  const Driver& driver;
  Sandbox& sandbox;
  Processes& processes;
  Setup setup;
  std::unique_ptr<Plugins> plugins;
  std::vector<const Process*> started;
  std::vector<const Process*> relied_on;
  std::map<int, std::pair<std::string, Descriptor>> detached;  // By pid: command line and pidfd.
  std::vector<std::shared_ptr<EventLog>> logs;
  std::list<Turn> turns;
};

Agent::Agent(Target target, const Driver& driver, Sandbox& sandbox, Processes& processes,
             const std::string& model_url) {
  Setup setup(target, sandbox, model_url);
  auto plugins = std::make_unique<Plugins>(*this);
  target = target.knowing_tools(std::bind_front(&Plugins::mark_of_tool, plugins.get()));
  if (MutationIsOn()) target = target.altering_commands(CommandMutants(processes));
  state_ = std::make_unique<State>(
      State{std::move(target), driver, sandbox, processes, std::move(setup), std::move(plugins)});
}

// A turn's host tells this agent when it goes.
Agent::~Agent() { state_->turns.clear(); }

void Agent::configure(const Json& patch, const std::string& file) {
  state_->setup.patch_file(file, patch);
}

void Agent::use(const std::string& option, const Json& values) {
  Json all_values = values;
  // Some agents count the first request too.
  if (option == "retries" && At(values, "/count").is_number())
    all_values["attempts"] = values.at("count").get<int>() + 1;
  const SettingsSpec& settings = target().spec().options.named(option);
  if (MutatesPastAGuard(fmt::format("the agent ignores its setting \"{}\"", option))) return;
  state_->setup.apply(settings, all_values);
  for (const std::string& name : settings.commands) {
    Process& process = spawn(name, all_values, {.name = name});
    if (!process.wait().succeeded())
      Fail("the agent did not take the " + option + ": " + process.describe());
  }
}

void Agent::move_home(const fs::path& folder) { state_->setup.move_home(folder, target()); }
void Agent::add_flags(const std::vector<std::string>& flags) { state_->setup.add_flags(flags); }

Turn& Agent::start(const std::string& prompt) {
  return state_->turns.emplace_back(*this, prompt, "");
}

Turn& Agent::start(const std::string& prompt, const std::string& session) {
  if (session.empty())
    throw InputError(
        "cannot continue a session whose id is empty; for a new one, leave the id out");
  if (Mutates("a session that is resumed starts afresh")) return start(prompt);
  return state_->turns.emplace_back(*this, prompt, session);
}

Turn& Agent::run(const std::string& prompt) { return start(prompt).finish(); }

Turn& Agent::run(const std::string& prompt, const std::string& session) {
  return start(prompt, session).finish();
}

Process& Agent::spawn(const std::string& name, const Json& values, Command command) {
  return processes().spawn(this->command(name, values, std::move(command)));
}

Command Agent::command(const std::string& name, const Json& values, Command command) {
  command.arguments = state_->setup.command_line(target(), name, values);
  if (command.name.empty()) command.name = target().name();
  return command;
}

std::shared_ptr<EventLog> Agent::open_log(Link link) {
  link.options = expand(target().spec().driver_options);
  link.project = sandbox().project();
  return state_->logs.emplace_back(std::make_shared<EventLog>(driver().open(link)));
}

std::vector<Finding> Agent::breaches() const {
  std::vector<Finding> findings;
  for (const std::shared_ptr<EventLog>& log : state_->logs) {
    if (std::string breach = log->first_breach(); !breach.empty())
      findings.push_back({Outcome::kFail, Layer::kProduct, std::move(breach)});
    if (std::string fault = log->fault(); !fault.empty())
      findings.push_back({Outcome::kUntested, Layer::kHarness, std::move(fault)});
  }
  return findings;
}

const std::vector<std::shared_ptr<EventLog>>& Agent::logs() const { return state_->logs; }
std::vector<const Process*> Agent::unawaited() const { return state_->relied_on; }

const std::vector<const Process*>& Agent::started() const { return state_->started; }

Plugins& Agent::plugins() const { return *state_->plugins; }

void Agent::rely_on(const Process& process) {
  state_->started.push_back(&process);
  state_->relied_on.push_back(&process);
}
void Agent::forget(const Process& process) { std::erase(state_->relied_on, &process); }

void Agent::rely_on(const ProcessInfo& process) {
  state_->detached[process.pid] = {process.command_line, OpenPidfd(process.pid)};
}

void Agent::forget(const ProcessInfo& process) { state_->detached.erase(process.pid); }

std::string Agent::trouble() const {
  for (const auto& [pid, process] : state_->detached) {
    const auto& [command_line, pidfd] = process;
    if (!pidfd || IsReadable(pidfd.get())) return "this process ended: " + Excerpt(command_line);
  }
  bool any_running = !state_->detached.empty();
  for (const Process* process : state_->relied_on) {
    const std::optional<Exit> exit = process->exit();
    if (exit && !exit->succeeded()) return process->describe();
    any_running = any_running || !exit;
  }
  return any_running || state_->relied_on.empty() ? "" : state_->relied_on.back()->describe();
}

Json Agent::expand(const Json& part, const Json& values) const {
  return state_->setup.expand(part, values);
}
const Target& Agent::target() const { return state_->target; }
const Driver& Agent::driver() const { return state_->driver; }
Sandbox& Agent::sandbox() const { return state_->sandbox; }
Processes& Agent::processes() const { return state_->processes; }

}  // namespace qa
