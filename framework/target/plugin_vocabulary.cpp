// The capabilities that are about what users load into an agent.
#include "target/vocabulary.h"

namespace qa {

// clang-format off
std::vector<Capability> PluginCapabilities() {
  const Supply call = {"tools", "mcp", {"server", "tool", "arguments"}};
  const Supply install = {"commands", "install_package", {"package"}};
  return {
      {"skill", "It loads a skill from a folder.", {}, {{"options", "skill", {"path", "name"}}}},
      {"extension", "It loads code that then runs inside it, from a path.", {},
       {{"options", "extension", {"path", "name"}}}},
      {"plugin", "It loads a folder with a manifest, which can hold skills, hooks and MCP servers. Add `complaints` if "
       "it goes on without one that it cannot load.", {}, {{"options", "plugin", {"path", "name"}}}},
      {"hook", "It runs a command at certain moments of a turn, which `hook_events` names in its own words.", {},
       {{"options", "hook", {"event", "command"}}, {"hook_events"}}},
      {"mcp_server", "It starts an MCP server and offers that server's tools.", {},
       {{"options", "mcp_server", {"name", "program", "arguments"}}, call}},
      {"mcp_http_server", "It reaches an MCP server over streamable HTTP.", {"mcp_server"},
       {{"options", "mcp_http_server", {"name", "url"}}, call}},
      {"package", "It installs a package of plugins from a folder.", {}, {install}},
      {"git_package", "It installs a package from `git:HOST/PATH@REF`.", {"package"}, {install}}};
}
// clang-format on

}  // namespace qa
