// What a user has loaded into one agent, and whether the agent took it.
#pragma once

#include <list>

#include "agent/hook_log.h"
#include "agent/mcp_relay.h"
#include "evidence/result.h"
#include "wire/listening.h"

namespace qa {

class Plugins {
 public:
  explicit Plugins(Agent& agent) : agent_(agent) {}
  ~Plugins();

  // Returns the server's log, and the command with which the agent is to start it.
  std::pair<McpLog&, std::vector<std::string>> watch_stdio(const McpCommand& server,
                                                           const McpServerOptions& options = {});
  // Returns the server's log, and the URL at which the agent is to reach it.
  std::pair<McpLog&, std::string> watch_http(const McpCommand& server,
                                             const McpServerOptions& options);
  std::pair<HookLog&, std::vector<std::string>> watch_hook(HookEvent event,
                                                           const std::vector<std::string>& command);
  // For the servers on stdio that are loaded afterwards.
  void answer_for_servers(McpStandIn stand_in) { stand_in_ = std::move(stand_in); }

  // A real model takes seconds to answer, and some agents connect to their servers meanwhile. If a
  // server is still starting up, this returns true, and calls `release` once none is. Any thread.
  bool hold_during_start_up(std::function<void()> release);
  // See Target::knowing_tools(). Any thread.
  std::string mark_of_tool(const std::string& server, const std::string& tool);

  // A mistake of the scenario that came to light only in its run, or a gap in the recording.
  // Either could explain any failure.
  std::optional<Finding> slip() const;
  // FAIL for each that the agent did not load or that crashed, and UNTESTED for each that it had no
  // occasion to load. A hook's exit that one of `witnesses` expects is no crash.
  std::vector<Finding> failures(const std::vector<WitnessRecord>& witnesses = {}) const;
  // The failure of a server that corrupted a message, for which the agent would wait in vain.
  std::optional<Finding> find_corrupted_message() const;
  // Call it after teardown, to cover what the servers wrote to stdout as they ended.
  std::vector<Finding> check_final_stdout() const;
  // The input of every run of every hook.
  std::vector<std::string> get_hook_inputs() const;

 private:
  struct Server {
    Server(const std::string& name, Waiter& waiter) : log(name, waiter) {}

    McpLog log;
    LeasedPort port;
  };

  UsersProgram show(const std::string& what, UsersProgram typed);
  Server& add_server(const std::string& name);
  std::optional<Finding> failure_of(const Server& server) const;
  std::optional<Finding> failure_of(const HookLog& hook) const;
  std::optional<Finding> check_stdout(const McpLog& log) const;
  std::optional<Finding> find_crash(const HookLog& hook,
                                    const std::vector<WitnessRecord>& witnesses) const;
  std::string redact_text(std::string text) const;
  std::string first_complaint() const;

  Agent& agent_;
  McpStandIn stand_in_;
  std::mutex mutex_;  // For changing `servers_`, and for reading it off the test's thread.
  std::list<Server> servers_;
  std::list<HookLog> hooks_;
  std::map<std::filesystem::path, std::string> scripts_;  // Each with what it is for.
  Background background_;                                 // Last, since its threads use the rest.
};

}  // namespace qa
