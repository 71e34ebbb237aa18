// The target's real binary, set up inside a sandbox and pointed at the scripted model.
//
//   agent().load_extension("/path/to/my-plugin");
//   const Turn& turn = agent().run("start");
//   QA_WITNESS("the answer came back", turn.answer(), Eq("done"));
//
// Settings take effect for commands started afterwards. Test thread only.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "qa/action_result.h"
#include "qa/driver.h"
#include "qa/hook.h"
#include "qa/mcp_server.h"
#include "qa/process.h"
#include "qa/target.h"
#include "qa/turn.h"

namespace qa {

class EventLog;
class Plugins;

class Agent {
 public:
  Agent(Target target, const Driver& driver, Sandbox& sandbox, Processes& processes,
        const std::string& model_url);
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  ~Agent();

  // Applies a JSON merge patch to the content of one of the target's "files".
  void configure(const Json& patch, const std::string& file = "config");
  // Applies one of the target's "options", such as use("child_limit", {{"count", 2}}).
  void use(const std::string& option, const Json& values = Json::object());
  // Makes another folder of the sandbox the home. Call it before any other setting.
  void move_home(const std::filesystem::path& folder);
  void add_flags(const std::vector<std::string>& flags);
  // These need the capabilities "extension", "plugin" and "skill". A relative path is in the
  // sandbox's project. Files outside the sandbox are read in place. An extension is code that runs
  // inside the agent, and a plugin is a folder with the agent's manifest.
  void load_extension(const std::filesystem::path& path);
  void load_plugin(const std::filesystem::path& folder);
  void load_skill(const std::filesystem::path& folder);
  // These need "mcp_server", or "mcp_http_server" with a URL, and "hook". A bare program is looked
  // up on the sandbox's PATH, and then on the caller's.
  McpServer& load_mcp_server(const std::string& name, const std::vector<std::string>& command,
                             const McpServerOptions& options = {});
  Hook& load_hook(HookEvent event, const std::vector<std::string>& command);

  // Starts a turn in a new session.
  Turn& start(const std::string& prompt);
  // Starts a turn in the session given, which must not be empty. Needs "resume".
  Turn& start(const std::string& prompt, const std::string& session);
  // start(), then finish().
  Turn& run(const std::string& prompt);
  Turn& run(const std::string& prompt, const std::string& session);
  // Starts any of the target's "commands". `command` gives all but the arguments.
  Process& spawn(const std::string& name, const Json& values = Json::object(),
                 Command command = {});
  // The same command, ready to be started by other means.
  Command command(const std::string& name, const Json& values = Json::object(),
                  Command command = {});

  // The result of each action of the conversation, in the order in which they reached the model.
  std::vector<ActionResult> results(const mock::Conversation& conversation) const;

  // Every transcript that the agent has stored, sorted by path. Needs "transcripts". A scenario
  // that asks for one that does not exist gets an empty one, and does not pass.
  std::vector<Transcript> transcripts() const;
  Transcript transcript(const std::string& session) const;
  std::vector<Transcript> children_of(const std::string& session) const;

  // From now on, until forget(), a wait is hopeless if this process fails, or if it and all others
  // that are relied on have ended. Turns are relied on until they are waited for.
  void rely_on(const Process& process);
  void forget(const Process& process);
  // The same for a detached process, whose end of any kind makes a wait hopeless.
  void rely_on(const ProcessInfo& process);
  void forget(const ProcessInfo& process);
  // Why a wait for the agent is hopeless; empty if it is not.
  std::string trouble() const;

  // Fills the placeholders in a part of the target's definition for this sandbox.
  Json expand(const Json& part, const Json& values = Json::object()) const;
  const Target& target() const;
  const Driver& driver() const;
  Sandbox& sandbox() const;
  Processes& processes() const;

  // The rest is internal.

  // The turns and hosts that were started, and whose end the scenario has not waited for.
  std::vector<const Process*> unawaited() const;
  // Copies them into the evidence. Returns a finding for each that cannot be read.
  std::vector<Finding> store_transcripts() const;
  StoredTranscripts stored_transcripts() const;
  // What the agent sent against its protocol, and what kept its driver from reading on.
  std::vector<Finding> breaches() const;
  // Every turn and host that was started, oldest first.
  const std::vector<const Process*>& started() const;
  Plugins& plugins() const;
  // For a new run or connection. It fills in the link's options and project.
  std::shared_ptr<EventLog> open_log(Link link);
  const std::vector<std::shared_ptr<EventLog>>& logs() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
