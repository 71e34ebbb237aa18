#include "qa/daemon.h"

#include <csignal>

#include <fmt/core.h>

#include "base/files.h"
#include "base/mutants.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// An agent may copy hundreds of megabytes before its daemon starts.
constexpr Duration kControlTimeout = std::chrono::seconds(60);

fs::path PidFile(const Agent& agent) {
  return agent.sandbox().project() /
         agent.expand(agent.target().spec().daemon.pid_file).get<std::string>();
}

// Spares the copy that an agent makes of its package. A binary that lies in no package, such as a
// wrapper script, is left to install its own.
void LinkPackage(Agent& agent) {
  const DaemonSpec& daemon = agent.target().spec().daemon;
  if (daemon.package_link.empty()) return;
  const std::string link = agent.expand(daemon.package_link);
  if (agent.sandbox().exists(link)) return;
  for (fs::path folder = fs::canonical(agent.target().binary()); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (!fs::exists(folder / daemon.package_marker)) continue;
    agent.sandbox().link(link, folder);
    return;
  }
}

std::optional<ProcessInfo> FindReported(const Agent& agent, const Json& pid) {
  if (!pid.is_number_integer()) return std::nullopt;
  const std::optional<ProcessInfo> process = agent.processes().find_reported(pid);
  return process && process->state != 'Z' ? process : std::nullopt;
}

DaemonReport ReadDaemonReport(const Agent& agent, const Process& command) {
  const DaemonSpec& daemon = agent.target().spec().daemon;
  const std::vector<Json> objects = JsonLines(command.out());
  DaemonReport report{.exit = command.exit().value()};
  if (!objects.empty()) report.raw = objects.back();
  const auto member = [&](const std::string& name) {
    return daemon.report.contains(name) ? At(report.raw, daemon.report.at(name)) : Json();
  };
  report.state = TextAt(member("state"), "");
  if (daemon.states.contains(report.state)) report.state = daemon.states.at(report.state);
  report.version = TextAt(member("version"), "");
  report.client_version = TextAt(member("client_version"), "");
  report.pid = FindReported(agent, member("pid")).value_or(ProcessInfo()).pid;
  if (!report.exit.succeeded()) report.error = command.err();
  if (Mutates("the daemon's commands tell nothing of its state")) return {.exit = report.exit};
  return report;
}

}  // namespace

void to_json(Json& json, const DaemonReport& report) {
  json = {{"exit", report.exit.describe()},
          {"state", report.state},
          {"version", report.version},
          {"client_version", report.client_version},
          {"pid", report.pid},
          {"error", report.error}};
}

DaemonReport Daemon::start() { return demand("start"); }
DaemonReport Daemon::restart() { return demand("restart"); }
DaemonReport Daemon::stop() { return demand("stop"); }
DaemonReport Daemon::take_over() { return demand("take_over"); }
DaemonReport Daemon::status() { return attempt("status"); }

DaemonReport Daemon::demand(const std::string& action) {
  DaemonReport report = attempt(action);
  if (!report.exit.succeeded()) {
    const std::size_t shown = std::min<std::size_t>(report.error.size(), 1000);
    Fail(fmt::format("daemon {} ended with {}\n{}", action, report.exit.describe(),
                     report.error.substr(report.error.size() - shown)));
  }
  return report;
}

DaemonReport Daemon::attempt(const std::string& action, std::optional<Duration> timeout) {
  LinkPackage(agent_);
  if (action == "start" && find() && Mutates("a second start replaces the daemon")) signal(SIGKILL);
  const std::optional<ProcessInfo> before = find();
  if (before) agent_.forget(*before);
  agent_.forget(relied_on_);
  Process& command = agent_.spawn("daemon_" + action, {}, {.name = "daemon-" + action});
  command.wait(timeout.value_or(kControlTimeout));
  if (const std::optional<ProcessInfo> after = find()) {
    if (!before || before->pid != after->pid) agent_.processes().adopt(*after);
    relied_on_ = *after;
    agent_.rely_on(relied_on_);
  }
  return ReadDaemonReport(agent_, command);
}

std::optional<ProcessInfo> Daemon::find() const {
  const fs::path file = PidFile(agent_);
  const Json content = Json::parse(ReadFile(file), nullptr, /*allow_exceptions=*/false);
  std::optional<ProcessInfo> found =
      FindReported(agent_, content.is_object() ? At(content, "/pid") : content);
  if (found || !MutationIsOn()) return found;
  const std::vector<ProcessInfo> others = agent_.processes().census();
  if (!others.empty() && Mutates("a daemon runs where none should")) return others.front();
  return std::nullopt;
}

ProcessInfo Daemon::process() const {
  const std::optional<ProcessInfo> found = find();
  if (!found) Fail("no live process has the pid in " + PidFile(agent_).string());
  return *found;
}

void Daemon::signal(int number) {
  const ProcessInfo daemon = process();
  agent_.forget(daemon);
  agent_.processes().signal(daemon, number);
}

Endpoint Daemon::endpoint() const {
  return {.socket = agent_.expand(agent_.target().spec().daemon.socket).get<std::string>()};
}

Connection Daemon::connect(const std::string& name, Connection::Handshake handshake) {
  return Connection::To(agent_, endpoint(), name, handshake);
}

}  // namespace qa
