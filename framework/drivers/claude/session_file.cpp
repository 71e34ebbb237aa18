// A session is SESSION.jsonl, and a child's SESSION/subagents/agent-ID.jsonl. Each block of a reply
// is an entry of its own.
#include <algorithm>
#include <set>

#include "base/pattern.h"
#include "drivers/claude/claude.h"

namespace qa::claude {
namespace {

// A command that was killed has an exit code too, and the reason follows it.
bool ReportsOwnExit(const std::string& error) {
  static const Pattern kKilled(
      R"((?m)^(?:\[Request interrupted by user|Command timed out|<error>Command was aborted))");
  return error.starts_with("Exit code ") && !kKilled.find(error);
}

class SessionReader {
 public:
  explicit SessionReader(Transcript& transcript) : transcript_(transcript) {}

  void read() {
    for (const Json& entry : transcript_.entries) {
      const std::string type = TextAt(entry, "/type");
      if (transcript_.session.empty()) read_identity(entry);
      if (type == "user") read_user(entry);
      if (type == "assistant" && IsFromModel(At(entry, "/message")))
        read_reply(At(entry, "/message"));
      if (TextAt(entry, "/attachment/type") == "queued_command")
        transcript_.add_prompt(JoinedText(At(entry, "/attachment/prompt")));
    }
    transcript_.completed_turns = static_cast<int>(last_replies_.size());
    transcript_.tools = MatchToolActivity(std::move(calls_), outcomes_);
  }

 private:
  void read_identity(const Json& entry) {
    const bool is_child = std::ranges::count(transcript_.file, "subagents") > 0;
    transcript_.session = TextAt(entry, is_child ? "/agentId" : "/sessionId");
    if (is_child) transcript_.parent = TextAt(entry, "/sessionId");
  }

  void read_user(const Json& entry) {
    const Json& content = At(entry, "/message/content");
    for (const Json& block : content) {
      if (TextAt(block, "/type") != "tool_result") continue;
      ToolOutcome outcome{
          TextAt(block, "/tool_use_id"), JoinedText(At(block, "/content")),
          At(block, "/is_error") != true && At(entry, "/toolUseResult/success") != false};
      outcome.completed = At(entry, "/toolUseResult/interrupted") != true &&
                          (outcome.succeeded || ReportsOwnExit(outcome.text));
      outcomes_.push_back(std::move(outcome));
    }
    const std::string text = JoinedText(content);
    const bool is_own_note = At(entry, "/isMeta") == true ||
                             At(entry, "/isCompactSummary") == true ||
                             text.starts_with("[Request interrupted by user");
    if (!text.empty() && !is_own_note) transcript_.add_prompt(text);
  }

  void read_reply(const Json& message) {
    if (TextAt(message, "/stop_reason") == "end_turn") last_replies_.insert(TextAt(message, "/id"));
    for (const Json& block : At(message, "/content")) {
      const std::string type = TextAt(block, "/type");
      if (type == "text") transcript_.add_reply(TextAt(block, "/text"));
      if (type != "tool_use") continue;
      calls_.push_back({TextAt(block, "/id"), TextAt(block, "/name"), At(block, "/input")});
      transcript_.order.push_back(calls_.back().id);
    }
  }

  Transcript& transcript_;
  std::vector<ToolUse> calls_;
  std::vector<ToolOutcome> outcomes_;
  std::set<std::string> last_replies_;  // The ids of those that ended a turn.
};

}  // namespace

bool ReadSessionFile(Transcript& transcript) {
  SessionReader(transcript).read();
  return true;
}

}  // namespace qa::claude
