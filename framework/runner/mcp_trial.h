// The scenarios of `qa-lanes try`, which need nothing but an MCP server's command.
#pragma once

#include <map>

#include "agent/program.h"
#include "runner/batch.h"

namespace qa {

struct McpTrial {
  std::string name;
  UsersProgram server;
  Network network = Network::kLoopback;
  // The arguments of each tool that is really to be called.
  std::map<std::string, Json> calls;
};

// One for the server by itself, and one for each target. They point into `trial`.
std::vector<BatchEntry> TrialEntries(const McpTrial& trial, const std::vector<Target>& targets,
                                     const std::vector<std::string>& command);

// What they found, for the console.
std::string TrialAccount(const report::MergedRun& run);

}  // namespace qa
