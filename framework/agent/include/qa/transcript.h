// What an agent itself stored of one conversation, read into one form for every agent.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

// One call of a tool, with its result if one came.
struct ToolUse {
  std::string id;
  std::string name;
  Json arguments;
  std::optional<std::string> result;
  // False without a result, and for a shell command that did not exit with 0.
  bool succeeded = false;
  // The id of the call that made this one, as a script runner does; usually empty.
  std::string wrapper;
  // Whether the transcript shows that it ran to its end: it succeeded, or it has an exit code.
  // False for a call that was denied, blocked or interrupted.
  bool completed = false;
};
void to_json(Json& json, const ToolUse& use);

struct ToolOutcome {
  std::string call_id;
  std::string text;
  bool succeeded = false;
  // Whether it ran to its end. Default: whether it succeeded.
  std::optional<bool> completed;
};

// Matches calls with outcomes by id, in the order of the calls. Repeats stay separate, also when
// they share an id. A wrapper gives way to the calls nested in it.
std::vector<ToolUse> MatchToolActivity(std::vector<ToolUse> calls,
                                       const std::vector<ToolOutcome>& outcomes);

struct Transcript {
  std::filesystem::path file;
  std::string session;
  std::string parent;                // The session that started this one as its child, or empty.
  std::vector<std::string> prompts;  // What the user is shown as having been said to the agent.
  std::vector<std::string> replies;  // The agent's text.
  std::vector<ToolUse> tools;
  int completed_turns = 0;
  std::vector<Json> entries;               // Every line, as stored.
  std::vector<std::string> damaged_lines;  // Lines that are not JSON.

  // kPrompt, kReply or the id of a call, as they came. Empty if the driver does not tell.
  std::vector<std::string> order;

  static constexpr const char* kPrompt = "a prompt";
  static constexpr const char* kReply = "a reply";

  // For a driver: these keep the order too.
  void add_prompt(std::string text);
  void add_reply(std::string text);

  // The results of the calls that succeeded.
  std::vector<std::string> successful_results() const;
};
// Without the entries, which the evidence folder has.
void to_json(Json& json, const Transcript& transcript);

}  // namespace qa
