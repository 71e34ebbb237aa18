// A rollout flags no result. What ran has an item with the call's id and a status, so a call that
// should have one and has none was refused, aborted or is still running.
#include <map>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/placeholders.h"
#include "drivers/codex/codex.h"

namespace qa::codex {
namespace {

bool MakesAnItem(const Json& call) {
  const std::string name = TextAt(call, "/name");
  const std::string name_space = TextAt(call, "/namespace");
  if (name_space == "collaboration") return name != "list_agents";
  return name_space.starts_with("mcp__") || name_space.starts_with("multi_agent_") ||
         name == "exec_command" || name == "apply_patch";
}

// What codex puts in place of the result of a call that no tool answered, or ahead of a script's.
bool IsStandIn(const std::string& output) {
  return output == "aborted" || output.starts_with("aborted by user") ||
         output.starts_with("unsupported call") || output.starts_with("Script failed");
}

// A command that was declined or never started has the exit code -1, or none.
bool HasOwnExitCode(const Json& item) {
  return TextAt(item, "/status") != "declined" && At(item, "/exit_code").is_number() &&
         At(item, "/exit_code") >= 0;
}

// Older rollouts have no item for a command, and only its output tells.
bool ReportsExitCode(const std::string& output) {
  static const Pattern kHeader(
      R"(^(?:Chunk ID: .*\n)?Wall time: .*\nProcess exited with code \d+\n)");
  return kHeader.find(output).has_value();
}

// The patch that would make an item's changes, since the item is all that a script's call leaves.
std::string PatchOf(const Json& changes) {
  std::string patch = "*** Begin Patch\n";
  for (const auto& file : changes.items()) {
    const std::string type = TextAt(file.value(), "/type");
    patch += fmt::format("*** {} File: {}\n{}",
                         type == "add"      ? "Add"
                         : type == "delete" ? "Delete"
                                            : "Update",
                         file.key(), TextAt(file.value(), "/unified_diff"));
    std::istringstream lines(type == "add" ? TextAt(file.value(), "/content") : "");
    for (std::string line; getline(lines, line);) patch += "+" + line + "\n";
  }
  return patch + "*** End Patch";
}

class RolloutReader {
 public:
  explicit RolloutReader(Transcript& transcript) : transcript_(transcript) {}

  void read() {
    for (const Json& entry : transcript_.entries) {
      const std::string type = TextAt(entry, "/type");
      if (type == "event_msg") read_event(At(entry, "/payload"));
      if (type == "response_item") read_item(At(entry, "/payload"));
    }
    for (ToolOutcome& outcome : outcomes_) {
      const auto known = succeeded_.find(outcome.call_id);
      outcome.succeeded = known == succeeded_.end() ? !IsStandIn(outcome.text) : known->second;
      const bool exited = exited_.contains(outcome.call_id) || ReportsExitCode(outcome.text);
      outcome.completed = (outcome.succeeded || exited) && !IsStandIn(outcome.text);
    }
    transcript_.tools = MatchToolActivity(std::move(calls_), outcomes_);
  }

 private:
  // Prompts come from events: the user messages among the items also hold injected context.
  void read_event(const Json& event) {
    const std::string type = TextAt(event, "/type");
    const Json& item = At(event, "/item");
    if (type == "user_message") transcript_.add_prompt(TextAt(event, "/message"));
    if (type == "task_complete" && At(event, "/error").is_null()) ++transcript_.completed_turns;
    if (type != "item_completed") return;
    if (TextAt(item, "/type") == "UserMessage")
      transcript_.add_prompt(JoinedText(At(item, "/content")));
    succeeded_[TextAt(item, "/id")] = !ItemFailed(item);
    if (HasOwnExitCode(item)) exited_.insert(TextAt(item, "/id"));
    if (!script_.empty() && TextAt(item, "/id").starts_with("exec-")) read_nested_call(item);
  }

  // What a script calls has an item and no call, and the item does not name its script.
  void read_nested_call(const Json& item) {
    const std::string type = TextAt(item, "/type");
    ToolUse use{TextAt(item, "/id"), TextAt(item, "/tool"), At(item, "/arguments")};
    use.wrapper = script_;
    if (type == "McpToolCall")  // As the script names it.
      use.name = Expand("mcp__${server|word}__${tool|word}",
                        {{"server", TextAt(item, "/server")}, {"tool", use.name}});
    if (type == "FileChange") {
      use.name = "apply_patch";
      use.arguments = PatchOf(At(item, "/changes"));
    }
    if (type == "CommandExecution") {
      const Json& words = At(item, "/command");
      use.name = "exec_command";
      use.arguments = {{"cmd", words.is_array() && !words.empty() ? words.back() : words}};
    }
    outcomes_.push_back({use.id, TextAt(item, "/aggregated_output") +
                                     JoinedText(At(item, "/result/content")) +
                                     TextAt(item, "/error/message")});
    transcript_.order.push_back(use.id);
    calls_.push_back(std::move(use));
  }

  void read_item(const Json& item) {
    const std::string type = TextAt(item, "/type");
    const std::string id = TextAt(item, "/call_id");
    if (type == "message" && TextAt(item, "/role") == "assistant") {
      transcript_.add_reply(JoinedText(At(item, "/content")));
    } else if (type == "function_call" || type == "custom_tool_call") {
      const std::vector<Json> arguments = JsonLines(TextAt(item, "/arguments"));
      const Json& as_given = At(item, type == "function_call" ? "/arguments" : "/input");
      calls_.push_back(
          {id, TextAt(item, "/name"), arguments.size() == 1 ? arguments.front() : as_given});
      transcript_.order.push_back(id);
      if (TextAt(item, "/name") == "exec") script_ = id;
      if (MakesAnItem(item)) succeeded_.try_emplace(id, false);
    } else if (type.ends_with("_call_output")) {
      outcomes_.push_back({id, JoinedText(At(item, "/output"))});
    }
  }

  Transcript& transcript_;
  std::string script_;  // The id of the latest call of the code tool.
  std::vector<ToolUse> calls_;
  std::vector<ToolOutcome> outcomes_;
  std::map<std::string, bool> succeeded_;  // By the call's id.
  std::set<std::string> exited_;           // The ids of the commands that have an exit code.
};

}  // namespace

bool ReadRollout(Transcript& transcript) {
  if (transcript.entries.empty() || TextAt(transcript.entries.front(), "/type") != "session_meta")
    return true;
  transcript.session = TextAt(transcript.entries.front(), "/payload/id");
  transcript.parent = TextAt(transcript.entries.front(), "/payload/parent_thread_id");
  RolloutReader(transcript).read();
  return true;
}

}  // namespace qa::codex
