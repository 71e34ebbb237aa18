#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>

#include <climits>
#include <fmt/core.h>

#include "base/mutants.h"
#include "base/text.h"
#include "process/census.h"
#include "process/containment.h"
#include "process/pidfd.h"
#include "process/process_stat.h"
#include "process/processes_state.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 100;
constexpr std::size_t kPagesPerArgument = 32;  // The kernel's MAX_ARG_STRLEN.

// A name that is safe as a file's.
std::string PlainName(std::string name) {
  const auto is_unsafe = [](unsigned char letter) {
    return letter == '/' || letter == '\\' || std::iscntrl(letter) != 0;
  };
  std::ranges::replace_if(name, is_unsafe, '_');
  return name.empty() ? "process" : name.substr(0, kLongestName);
}

// Values stay out of the evidence: a URL can hold a password, whatever its variable is called.
std::vector<std::string> Names(const Variables& environment) {
  std::vector<std::string> names;
  for (const auto& [name, value] : environment) names.push_back(name);
  return names;
}

// All that the kernel would say is "Argument list too long".
void RefuseOversized(const Command& command) {
  const std::size_t limit = kPagesPerArgument * static_cast<std::size_t>(getpagesize()) - 1;
  const auto refuse = [&](const std::string& what, std::size_t size) {
    if (size <= limit) return;
    throw HarnessError(
        fmt::format("{} has {} bytes, and Linux allows {} for one; pass it in a file or on stdin",
                    what, size, limit));
  };
  for (std::size_t index = 0; index < command.arguments.size(); ++index) {
    refuse(fmt::format("argument {}", index), command.arguments[index].size());
  }
  for (const auto& [name, value] : command.environment) {
    refuse("the variable " + name, name.size() + 1 + value.size());
  }
}

KeeperMessage SpawnRequest(const Command& command) {
  KeeperMessage request{{{"do", "spawn"},
                         {"directory", command.directory},
                         {"network", command.network == Network::kHost ? "host" : "loopback"}}};
  for (const std::string& argument : command.arguments)
    request.fields.emplace("argument", argument);
  for (const auto& [name, value] : command.environment) {
    if (name.empty() || name.find('=') != std::string::npos) {
      throw HarnessError(fmt::format("\"{}\" cannot be the name of a variable", name));
    }
    request.fields.emplace("variable", fmt::format("{}={}", name, value));
  }
  if (command.terminal) request.fields.emplace("terminal", "");
  for (const auto& [kind, text] : request.fields) {
    if (text.find('\0') != std::string::npos) throw HarnessError("a NUL byte is in its " + kind);
  }
  return request;
}

}  // namespace

std::string NameOf(const ProcessInfo& process) {
  const fs::path program = process.command_line.substr(0, process.command_line.find(' '));
  return fmt::format("{}[{}]", PlainName(program.filename()), process.pid);
}

void Processes::State::hide_secrets(const Variables& variables) const {
  for (const auto& [name, value] : variables) {
    waiter.timeline().redactor().add_variable(name, value);
  }
}

std::string Processes::State::unique_name(const std::string& wanted) const {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(spawned, [&](const auto& other) { return other->name() == name; });
  };
  std::string name = wanted;
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{}-{}", wanted, number);
  return name;
}

void Processes::State::fill_in_defaults(Command& command) const {
  if (command.name.empty()) command.name = fs::path(command.arguments.front()).filename();
  command.name = unique_name(PlainName(command.name));
  command.directory =
      command.directory.empty() ? sandbox.project() : sandbox.project() / command.directory;
  command.network = command.network.value_or(network);
  hide_secrets(command.environment);
  hide_secrets(sandbox.environment());
  command.environment.insert(sandbox.environment().begin(), sandbox.environment().end());
  if (command.terminal) command.environment.emplace("TERM", "xterm-256color");
}

std::optional<ProcessHandle> Processes::State::handle_on(const ProcessInfo& process) const {
  // The pidfd comes first, so that the check is about its process.
  ProcessHandle handle{NameOf(process), process.pid, OpenPidfd(process.pid)};
  if (!handle.pidfd && errno == ESRCH) return std::nullopt;
  if (!handle.pidfd || !DescendsFrom(process.pid, keeper->pid())) {
    if (handle.pidfd && handle.ended()) return std::nullopt;
    throw HarnessError(fmt::format("pid {} is no process of the sandbox", process.pid));
  }
  for (const auto& own : spawned) {
    if (own->pid() == process.pid) handle.name = own->name();
  }
  return handle;
}

std::vector<ProcessInfo> Processes::State::census() const {
  if (receipt || keeper->idle()) return {};
  return TakeCensus(keeper->pid());
}

Processes::Processes(Sandbox& sandbox, Waiter& waiter, Containment containment)
    : state_(new State{sandbox, waiter, std::move(containment)}) {
  state_->hide_secrets(sandbox.environment());
  state_->keeper = StartKeeper(sandbox.root(), state_->containment, state_->isolation);
  contain(state_->containment);
}

Processes::~Processes() = default;

Process& Processes::spawn(Command command) {
  if (command.arguments.empty()) throw HarnessError("cannot run a command without arguments");
  state_->fill_in_defaults(command);
  const Clock::time_point start = Clock::now();
  StreamEnds ends;
  KeeperMessage reply;
  try {
    if (state_->receipt) throw HarnessError("the sandbox has been torn down");
    RefuseOversized(command);
    KeeperMessage request = SpawnRequest(command);
    state_->show_needs_of(command);
    ends = OpenStreams(command, state_->keeper->terminal_device(), request.descriptors);
    reply = state_->keeper->ask(request);
  } catch (const HarnessError& error) {
    throw HarnessError(fmt::format("cannot run {}: {}", command.arguments.front(), error.what()));
  }
  if (command.network == Network::kHost) state_->used_host_network = true;
  for (const std::string& argument : command.arguments) {
    if (argument.size() < PATH_MAX) state_->named.insert(fs::path(argument).lexically_normal());
  }
  ProcessHandle handle{command.name, std::stoi(reply.get("pid")),
                       std::move(reply.descriptors.at(0))};
  Timeline& timeline = state_->waiter.timeline();
  // Masked first: quoting or cutting a secret would disguise it.
  for (std::string& argument : command.arguments) argument = timeline.redactor().text(argument);
  timeline.record({"process:" + command.name,
                   "spawn",
                   Excerpt(ShellLine(command.arguments)),
                   {{"pid", handle.pid},
                    {"arguments", command.arguments},
                    {"directory", command.directory.string()},
                    {"variables", Names(command.environment)},
                    {"network", command.network == Network::kHost ? "host" : "loopback"}},
                   start});
  std::unique_ptr<Process::State> process(new Process::State{
      std::move(handle), state_->waiter,
      Streams(command.name, std::move(ends), std::move(command.on_output), state_->waiter)});
  return *state_->spawned.emplace_back(new Process(std::move(process)));
}

Process& Processes::run(Command command) {
  Process& process = spawn(std::move(command));
  process.wait();
  return process;
}

std::vector<ProcessInfo> Processes::census() const {
  Mutates(kProcessIsLeft);
  std::vector<ProcessInfo> alive = state_->census();
  if (!alive.empty() && Mutates("processes end too early")) alive.clear();
  return alive;
}

std::optional<ProcessInfo> Processes::find_reported(int inner_pid) const {
  for (ProcessInfo& process : state_->census()) {
    if (process.inner_pid == inner_pid) return std::move(process);
  }
  return std::nullopt;
}

void Processes::signal(const ProcessInfo& process, int number) {
  const std::optional<ProcessHandle> handle = state_->handle_on(process);
  if (!handle) throw HarnessError(fmt::format("cannot signal {}: it has ended", NameOf(process)));
  for (const auto& own : state_->spawned) own->state_->heeded |= own->pid() == process.pid;
  handle->signal(number, state_->waiter);
  // Once the keeper has answered it has reaped, so that the agent finds the pid gone too.
  if (number == SIGKILL) state_->keeper->idle();
}

bool Processes::ends_within(const ProcessInfo& process, Duration timeout) {
  if (Mutates(kProcessIsLeft)) return false;
  const std::optional<ProcessHandle> handle = state_->handle_on(process);
  return !handle || state_->waiter.within({.what = handle->name + " to end",
                                           .ready = [&] { return handle->ended(); },
                                           .descriptors = {handle->pidfd.get()},
                                           .timeout = timeout});
}

void Processes::adopt(const ProcessInfo& process) {
  std::optional<ProcessHandle> handle = state_->handle_on(process);
  if (!handle) return;
  state_->waiter.timeline().record({"process:" + handle->name, "adopt", "adopted", process});
  state_->adopted.push_back(std::move(*handle));
}

void Processes::allow_orphan(std::string text) {
  if (text.empty()) throw HarnessError("allow_orphan needs a text: an empty one would allow all");
  state_->allowed_orphans.push_back(std::move(text));
}

std::string Processes::get_tier_limitation() const {
  if (state_->isolation.tier != Tier::kLandlock) return "";
  if (!state_->receipt) state_->update_limitations();
  return state_->limitation;
}

void Processes::State::update_limitations() try {
  const KeeperMessage reply = keeper->ask({{{"do", "limitations"}}});
  has_fatal_limitation = reply.has("fatal");
  limitation.clear();
  if (!has_fatal_limitation && !reply.has("recoverable")) return;
  limitation = fmt::format(
      "under the isolation tier \"landlock\", {}. The tier \"namespaces\" has no such limit: {}",
      reply.get(has_fatal_limitation ? "fatal" : "recoverable"), isolation.why);
} catch (const HarnessError&) {
  // Teardown reports a keeper that does not answer.
}

const Isolation& Processes::isolation() const { return state_->isolation; }
Waiter& Processes::waiter() const { return state_->waiter; }
bool Processes::used_host_network() const { return state_->used_host_network; }

bool Processes::has_run(const fs::path& program) const {
  return state_->named.contains(program.lexically_normal());
}

}  // namespace qa
