// The members of Agent that load what a user adds to it.
#include <fmt/format.h>

#include "agent/plugins.h"
#include "base/line_endings.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/text.h"
#include "qa/agent.h"

namespace qa {
namespace {

// Returns the values that an option which loads a plugin from a path can use.
Json ShowPlugin(const Agent& agent, const std::filesystem::path& given) {
  const std::filesystem::path path = agent.sandbox().project() / given;
  if (!exists(path))
    throw InputError(fmt::format("cannot load {}: it does not exist", path.string()));
  const std::filesystem::path real = canonical(path);
  RejectCrlfPluginCommands(real);
  agent.processes().show(real);
  agent.processes().show_program(real);
  return {{"path", real}, {"name", real.filename()}};
}

// Some agents accept any directory as a plugin, and load nothing from it.
void RequirePluginFile(const std::filesystem::path& directory,
                       const std::vector<std::string>& patterns) {
  const std::string prefix =
      Pattern(R"([\\*?\[])").replace_all(directory.string() + "/", [](const Match& match) {
        return "\\" + match.text();
      });
  const auto has_match = [&](const std::string& pattern) {
    return !Glob(prefix + pattern).empty();
  };
  if (patterns.empty() || std::ranges::any_of(patterns, has_match)) return;
  Fail(fmt::format("the agent loads nothing from the plugin {}, which has none of these files: {}",
                   directory.string(), Listed(patterns)));
}

}  // namespace

void Agent::load_extension(const std::filesystem::path& path) {
  const Json values = ShowPlugin(*this, path);
  RejectEmptyPlugin(values.at("path"));
  use("extension", values);
}

void Agent::load_plugin(const std::filesystem::path& folder) {
  const Json values = ShowPlugin(*this, folder);
  RejectEmptyPlugin(values.at("path"));
  RequirePluginFile(values.at("path"), target().spec().plugin_files);
  use("plugin", values);
}

void Agent::load_skill(const std::filesystem::path& folder) {
  const Json values = ShowPlugin(*this, folder);
  CheckSkillFolder(values.at("path"));
  use("skill", values);
}

McpServer& Agent::load_mcp_server(const std::string& name, const std::vector<std::string>& command,
                                  const McpServerOptions& options) {
  // First, so that nothing is started for an agent that cannot take it.
  target().spec().options.named(options.url.empty() ? "mcp_server" : "mcp_http_server");
  if (!options.url.empty()) {
    const auto [server, url] = plugins().watch_http({name, command}, options);
    use("mcp_http_server", {{"name", name}, {"url", url}});
    return server;
  }
  const auto [server, tap] = plugins().watch_stdio({name, command}, options);
  use("mcp_server", {{"name", name},
                     {"program", tap.front()},
                     {"arguments", std::vector(tap.begin() + 1, tap.end())}});
  return server;
}

Hook& Agent::load_hook(HookEvent event, const std::vector<std::string>& command) {
  const std::string& its_event = target().spec().hook_events.named(ToString(event));
  const auto [hook, tap] = plugins().watch_hook(event, command);
  use("hook", {{"event", its_event}, {"command", ShellLine(tap)}});
  return hook;
}

}  // namespace qa
