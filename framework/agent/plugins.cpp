#include "agent/plugins.h"

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"

namespace qa {

Plugins::~Plugins() {
  for (Server& server : servers_) server.log.abandon();
}

UsersProgram Plugins::show(const std::string& what, UsersProgram typed) {
  UsersProgram shown = ShowProgram(agent_.sandbox(), agent_.processes(), what, std::move(typed));
  if (const std::optional<std::string> script = ScriptIn(shown.command))
    scripts_.emplace(agent_.sandbox().project() / shown.directory / *script, what);
  return shown;
}

Plugins::Server& Plugins::add_server(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return servers_.emplace_back(name, agent_.processes().waiter());
}

std::pair<McpLog&, std::vector<std::string>> Plugins::watch_stdio(const McpCommand& server,
                                                                  const McpServerOptions& options) {
  const UsersProgram program = show("the MCP server " + Dump(server.name),
                                    {server.command, options.environment, options.directory});
  Server& added = add_server(server.name);
  return {added.log,
          TapMcpServer(agent_, program, added.log, background_, StdioCarries::kFrames, stand_in_)};
}

std::pair<McpLog&, std::string> Plugins::watch_http(const McpCommand& server,
                                                    const McpServerOptions& options) {
  const std::string what = "the MCP server " + Dump(server.name);
  LeasedPort free = LeaseFreePort(agent_.processes());
  const auto with_port = [port = std::to_string(free.number)](const std::string& text) {
    return Pattern(R"(\$\{port\})").replace_all(text, [&](const Match&) { return port; });
  };
  const LoopbackUrl url = ReadLoopbackUrl(with_port(options.url));
  std::vector<std::string> command = server.command;
  Variables environment = options.environment;
  for (std::string& word : command) word = with_port(word);
  for (auto& [name, value] : environment) value = with_port(value);
  const UsersProgram program = show(what, {command, environment, options.directory});
  Server& added = add_server(server.name);
  added.port = url.port == free.number ? std::move(free) : LeasePort(url.port, agent_.processes());
  const int relay = RelayMcpHttp(agent_, program, url.port, added.log, background_);
  return {added.log, fmt::format("http://{}:{}{}", url.host, relay, url.path)};
}

std::pair<HookLog&, std::vector<std::string>> Plugins::watch_hook(
    HookEvent event, const std::vector<std::string>& command) {
  const UsersProgram program = show("the hook for " + ToString(event), {command});
  HookLog& hook = hooks_.emplace_back(event, program.command, agent_.processes().waiter());
  return {hook, OpenTap(agent_, program, TapStays::kAsParent, background_,
                        [this, &hook](const auto& launch) { hook.watch(launch, background_); })};
}

bool Plugins::hold_during_start_up(std::function<void()> release) {
  std::vector<McpLog*> starting;
  for (const std::scoped_lock lock(mutex_); Server & server : servers_) {
    if (!server.log.start_up_is_over()) starting.push_back(&server.log);
  }
  if (starting.empty()) return false;
  background_.start([starting, release = std::move(release)] {
    for (McpLog* log : starting) log->await_start_up();
    release();
  });
  return true;
}

std::vector<std::string> Plugins::get_hook_inputs() const {
  std::vector<std::string> inputs;
  for (const HookLog& hook : hooks_) {
    for (HookRun& run : hook.runs()) inputs.push_back(std::move(run.input));
  }
  return inputs;
}

std::string Plugins::mark_of_tool(const std::string& server, const std::string& tool) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const Server& loaded : servers_) {
    if (names.emplace_back(loaded.log.name()) == server) return loaded.log.mark_of(tool);
  }
  if (const std::string hint = DidYouMean(server, names); !hint.empty())
    throw InputError(fmt::format("no MCP server {} was loaded{}", Dump(server), hint));
  return "";
}

}  // namespace qa
