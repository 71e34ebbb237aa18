// Carries the traffic between an agent and an MCP server, and shows it to that server's log.
#pragma once

#include "agent/mcp_log.h"
#include "agent/program.h"
#include "qa/agent.h"
#include "wire/background.h"

namespace qa {

// Given a request of the agent, returns the result to answer with in the server's place, or null.
using McpStandIn = std::function<Json(const Json& request)>;

enum class StdioCarries { kFrames, kText };

// Returns the command that starts the server with its three streams watched.
std::vector<std::string> TapMcpServer(const Agent& agent, const UsersProgram& server, McpLog& log,
                                      Background& background, StdioCarries carries,
                                      McpStandIn stand_in = {});

struct LoopbackUrl {
  std::string host;
  int port = 0;
  std::string path;
};

// Throws InputError for any other URL.
LoopbackUrl ReadLoopbackUrl(const std::string& url);

// Starts the server, which is to listen on `port`. Once it does, returns the port for the agent.
// Ends the scenario as FAIL if it exits first.
int RelayMcpHttp(const Agent& agent, const UsersProgram& server, int port, McpLog& log,
                 Background& background);

}  // namespace qa
