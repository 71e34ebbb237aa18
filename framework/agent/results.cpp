// The results of a conversation's actions: what the model was sent, and whether the agent counts
// the call as failed.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "agent/acknowledged_results.h"
#include "agent/event_log.h"
#include "base/absence.h"
#include "base/mutants.h"
#include "qa/agent.h"
#include "target/actions.h"

namespace qa {
namespace {

// A call that made others, as a script does, has failed if one of those has.
std::optional<bool> FailedIn(const std::vector<Transcript>& transcripts,
                             const std::string& call_id) {
  std::optional<bool> failed;
  for (const Transcript& transcript : transcripts) {
    for (const ToolUse& use : transcript.tools) {
      if ((use.id == call_id || use.wrapper == call_id) && use.result)
        failed = failed.value_or(false) || !use.succeeded;
    }
  }
  return failed;
}

}  // namespace

std::set<std::string>& GetAcknowledgedResults() {
  thread_local std::set<std::string> texts;
  return texts;
}

bool ActionResult::failed() const {
  if (failure == true) GetAcknowledgedResults().insert(text);
  if (!failure) NoteAbsence("the agent does not tell whether its call of " + tool + " failed");
  return failure.value_or(false);
}

void to_json(Json& json, const ActionResult& result) {
  json = {{"tool", result.tool},
          {"text", result.text},
          {"images", result.images.size()},
          {"failed", result.failure ? Json(*result.failure) : Json()}};
}

void PrintTo(const ActionResult& result, std::ostream* out) { *out << Dump(result); }

std::vector<ActionResult> Agent::results(const mock::Conversation& conversation) const {
  if (conversation.request_count() == 0)
    NoteAbsence("the conversation " + Dump(conversation.name()) + " got no request");
  const std::vector<Transcript> stored = stored_transcripts().transcripts;
  const auto failure_of = [&](const mock::Message& message) -> std::optional<bool> {
    if (message.failed) return true;
    std::optional<bool> failed = FailedIn(stored, message.call_id);
    for (const std::shared_ptr<EventLog>& log : logs()) {
      if (const std::optional<bool> reported = log->failed(message.call_id))
        failed = failed.value_or(false) || *reported;
    }
    return failed == true && Mutates(kFailuresAreHidden) ? false : failed;
  };
  std::vector<ActionResult> results;
  std::map<std::string, std::string> tool_of;
  std::set<std::string> seen;
  for (const mock::Request& request : conversation.requests()) {
    bool after_new_result = false;
    for (const mock::Message& message : request.messages) {
      for (const mock::ToolCall& call : message.calls) tool_of[call.id] = call.name;
      // A dialect whose results hold no images carries them in the message that follows.
      if (std::exchange(after_new_result, false) && message.role == mock::Role::kUser)
        std::ranges::copy(message.images, std::back_inserter(results.back().images));
      if (message.role != mock::Role::kTool || IsPreparation(message.call_id) ||
          !seen.insert(message.call_id).second)
        continue;
      const std::string& tool = tool_of[message.call_id];
      results.push_back({tool, ResultText(target().spec(), tool, message.text), message.images,
                         failure_of(message)});
      after_new_result = true;
    }
  }
  return results;
}

}  // namespace qa
