#include <algorithm>

#include "base/pattern.h"
#include "drivers/pi/pi.h"

namespace qa::pi {
namespace {

// A child's session lies below a folder that is named like its parent's file: <timestamp>_<id>.
std::string ParentOf(const std::filesystem::path& file) {
  for (auto folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const std::string name = folder.filename();
    if (std::filesystem::exists(folder.string() + ".jsonl")) return name.substr(name.find('_') + 1);
  }
  return "";
}

ToolOutcome MakeOutcome(std::string call_id, std::string text, bool succeeded) {
  static const Pattern kExitCode(R"((?:^|\n)Command exited with code \d+\s*$)");
  const bool completed = succeeded || kExitCode.find(text);
  return {std::move(call_id), std::move(text), succeeded, completed};
}

// Calls made by a script appear only as a record on the script's own result.
void ReadResult(const Json& message, std::vector<ToolUse>& calls,
                std::vector<ToolOutcome>& outcomes) {
  outcomes.push_back(MakeOutcome(CallId(At(message, "/toolCallId")),
                                 JoinedText(At(message, "/content")),
                                 At(message, "/isError") != true));
  for (const Json& nested : At(message, "/nestedCalls/calls")) {
    const std::string id = CallId(At(nested, "/id"));
    calls.push_back({.id = id,
                     .name = TextAt(nested, "/name"),
                     .arguments = At(nested, "/arguments"),
                     .wrapper = id.substr(0, id.rfind('/'))});
    const std::string status = TextAt(nested, "/status");
    if (status != "unfinished")
      outcomes.push_back(MakeOutcome(id, TextAt(nested, "/error"), status == "ok"));
  }
}

}  // namespace

bool ReadSessionFile(Transcript& transcript) {
  // pi-subagents logs its runs there.
  if (std::ranges::count(transcript.file, "subagent-artifacts") > 0) return false;
  std::vector<ToolUse> calls;
  std::vector<ToolOutcome> outcomes;
  for (const Json& entry : transcript.entries) {
    const std::string type = TextAt(entry, "/type");
    if (type == "session" && transcript.session.empty()) transcript.session = TextAt(entry, "/id");
    if (type != "message") continue;
    const Json& message = At(entry, "/message");
    const std::string role = TextAt(message, "/role");
    const std::string text = JoinedText(At(message, "/content"));
    if (role == "user") transcript.add_prompt(text);
    if (role == "assistant" && !text.empty()) transcript.add_reply(text);
    if (TextAt(message, "/stopReason") == "stop") ++transcript.completed_turns;
    const std::size_t earlier_calls = calls.size();
    if (role == "toolResult") ReadResult(message, calls, outcomes);
    for (const Json& part : At(message, "/content")) {
      if (TextAt(part, "/type") == "toolCall")
        calls.push_back({CallId(At(part, "/id")), TextAt(part, "/name"), At(part, "/arguments")});
    }
    for (std::size_t call = earlier_calls; call < calls.size(); ++call)
      transcript.order.push_back(calls[call].id);
  }
  transcript.parent = ParentOf(transcript.file);
  transcript.tools = MatchToolActivity(std::move(calls), outcomes);
  return true;
}

}  // namespace qa::pi
