// The agent's background daemon, controlled through its command line. Needs "daemon".
//
//   Daemon daemon(agent());
//   daemon.start();
//   daemon.connect().start().run("hello");
//
// After each command, a daemon that runs becomes the scenario's own, however it detached: teardown
// stops it, and its death ends a wait as FAIL unless signal() or a command caused it. All state is
// in the sandbox, so two builds control one daemon through a Daemon each. Test thread only.
#pragma once

#include <optional>
#include <string>

#include "qa/thread.h"

namespace qa {

// What one control command said.
struct DaemonReport {
  Exit exit;
  // "started", "already running", "running", "restarted", "stopped" or "not running", as the target
  // file translates it; any other word as it stands; empty if it printed none.
  std::string state;
  std::string version;         // Of the daemon.
  std::string client_version;  // Of the command line.
  int pid = 0;                 // The one it printed, as the test process sees it; or 0.
  std::string error;           // Its stderr, if it failed.
  Json raw;
};
void to_json(Json& json, const DaemonReport& report);

class Daemon {
 public:
  // Starts nothing.
  explicit Daemon(Agent& agent) : agent_(agent) {}

  // These end the scenario as FAIL if the command fails.
  DaemonReport start();
  DaemonReport restart();
  DaemonReport stop();
  // Replaces the running daemon with one of this agent's build. Needs "handoff".
  DaemonReport take_over();
  // Whatever the exit.
  DaemonReport status();
  // Runs the target's command "daemon_<action>", whatever the exit.
  DaemonReport attempt(const std::string& action, std::optional<Duration> timeout = {});

  // The live process that its pid file names.
  std::optional<ProcessInfo> find() const;
  // The same, but ends the scenario as FAIL if there is none.
  ProcessInfo process() const;
  // As Processes::signal().
  void signal(int number);

  Endpoint endpoint() const;
  Connection connect(const std::string& name = "client",
                     Connection::Handshake handshake = Connection::Handshake::kPerform);

 private:
  DaemonReport demand(const std::string& action);

  Agent& agent_;
  ProcessInfo relied_on_;
};

}  // namespace qa
