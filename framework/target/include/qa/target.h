// A real agent binary, described by a target file (see docs/targets.md). It turns what a scenario
// wants the model to do into this agent's own tool calls:
//
//   parent.then(target().shell("echo 42 > out.txt")).then(target().delegate("review it"));
//
// An immutable value. Asking for something that the target file lacks throws InputError.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "qa/mock/script.h"
#include "qa/target_spec.h"

namespace qa {

// The replies that one action takes: some agents start a child in one call and collect it in
// another.
using Steps = std::vector<mock::Step>;

// As a value for Target::call(): the match at `index` of the target's capture of that name,
// counted from the start of the conversation, or from its end if negative.
Json Captured(int index);

class Target {
 public:
  struct Description;
  explicit Target(std::shared_ptr<const Description> description);

  const std::string& name() const;
  // The path that is run. It may not exist; see missing().
  const std::filesystem::path& binary() const;
  bool runnable() const;  // Whether that is an executable file.
  bool has(const std::string& capability) const;
  // Why the product cannot do that, if its file says so; scenarios that need it then do not apply.
  std::string why_lacking(const std::string& capability) const;
  // This target with the config and tools that the capabilities bring, applied in order.
  Target with(const std::vector<std::string>& capabilities) const;
  // Why it cannot run here, with the command that cures that; empty if it can.
  std::string missing() const;

  // Actions. Each takes as many calls as this agent needs, by the route that the request offers,
  // and has one result; see Agent::results(). Paths are relative to the project.
  mock::Step shell(const std::string& command) const;
  mock::Step read(const std::string& path) const;
  mock::Step write(const std::string& path, const std::string& text) const;
  // `old_text` must stand in the file once.
  mock::Step edit(const std::string& path, const std::string& old_text,
                  const std::string& new_text) const;
  // `tool` is the server's own name for it, whatever the agent makes of that.
  mock::Step mcp(const std::string& server, const std::string& tool,
                 const Json& arguments = Json::object()) const;
  // Gives the task to a child and waits for its answer.
  Steps delegate(const std::string& task) const;
  // The same for several children at once, with a result for each.
  Steps delegate_all(const std::vector<std::string>& tasks) const;
  // How a child ends: with this text, or with the call that this agent wants for it.
  mock::Step answer(const std::string& text) const;
  // Any of the target file's "tools". A placeholder that `values` lacks is filled from the request
  // with the last match of the capture of that name, such as a child's id.
  mock::Step call(const std::string& action, const Json& values = Json::object()) const;
  // The name of the tool that gives the action's result on its first route.
  std::string tool_name(const std::string& action) const;

  // What the user said in a request, each text by itself, without the context that the target file
  // marks as "injected", and with what it marks as "relayed" in a system entry.
  CheckedVector<std::string> prompts(const mock::Request& request) const;
  // The model's earlier texts in a request, and the answers that it gave by a call.
  CheckedVector<std::string> replies(const mock::Request& request) const;
  // The text in a call that answer() made.
  std::optional<std::string> answer_in(const mock::ToolCall& made) const;
  // Each distinct match of one of the target file's "captures" in the request, in order.
  CheckedVector<std::string> captured(const std::string& capture,
                                      const mock::Request& request) const;
  // Whether `text` holds the agent's "wording" for that meaning. If the target file gives none, any
  // text will do.
  bool says(const std::string& meaning, const std::string& text) const;

  // The target file after `extends` and with(): in types, and as JSON.
  const TargetSpec& spec() const;
  const Json& definition() const;
  const Description& description() const { return *description_; }

  // Internal: agents shorten and rewrite the names of MCP tools, so mcp() also knows a tool by a
  // text that its description alone holds. `mark` gives that, or nothing, on the provider's thread.
  using ToolMark = std::function<std::string(const std::string& server, const std::string& tool)>;
  Target knowing_tools(ToolMark mark) const;
  std::string mark_of_tool(const std::string& server, const std::string& tool) const;
  // Internal: the mutation run sees each shell command of a script, and may put another in its
  // place.
  using CommandChange = std::function<std::string(const std::string& command)>;
  Target altering_commands(CommandChange change) const;

 private:
  struct Applied;

  std::shared_ptr<const Description> description_;
  std::shared_ptr<Applied> applied_;
  ToolMark tool_mark_;
  CommandChange change_command_;
};

}  // namespace qa
