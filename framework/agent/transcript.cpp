#include "qa/transcript.h"

#include <deque>
#include <map>
#include <set>

namespace qa {

void to_json(Json& json, const ToolUse& use) {
  json = {{"id", use.id},
          {"name", use.name},
          {"arguments", use.arguments},
          {"result", use.result ? Json(*use.result) : Json()},
          {"succeeded", use.succeeded}};
}

void to_json(Json& json, const Transcript& transcript) {
  json = {{"session", transcript.session},
          {"parent", transcript.parent},
          {"prompts", transcript.prompts},
          {"replies", transcript.replies},
          {"tools", transcript.tools},
          {"completed_turns", transcript.completed_turns},
          {"damaged_lines", transcript.damaged_lines}};
}

std::vector<ToolUse> MatchToolActivity(std::vector<ToolUse> calls,
                                       const std::vector<ToolOutcome>& outcomes) {
  std::map<std::string, std::deque<ToolUse*>> unanswered;
  std::set<std::string> wrappers;
  for (ToolUse& call : calls) {
    unanswered[call.id].push_back(&call);
    if (!call.wrapper.empty()) wrappers.insert(call.wrapper);
  }
  for (const ToolOutcome& outcome : outcomes) {
    std::deque<ToolUse*>& waiting = unanswered[outcome.call_id];
    if (waiting.empty()) continue;
    waiting.front()->result = outcome.text;
    waiting.front()->succeeded = outcome.succeeded;
    waiting.front()->completed = outcome.completed.value_or(outcome.succeeded);
    waiting.pop_front();
  }
  std::erase_if(calls, [&](const ToolUse& call) { return wrappers.contains(call.id); });
  return calls;
}

void Transcript::add_prompt(std::string text) {
  prompts.push_back(std::move(text));
  order.emplace_back(kPrompt);
}

void Transcript::add_reply(std::string text) {
  replies.push_back(std::move(text));
  order.emplace_back(kReply);
}

std::vector<std::string> Transcript::successful_results() const {
  std::vector<std::string> results;
  for (const ToolUse& use : tools) {
    if (use.succeeded) results.push_back(use.result.value_or(""));
  }
  return results;
}

}  // namespace qa
