#include "script/names.h"

namespace qa::mock {

Json ToJson(const Step::Data& step) {
  Json said;
  if (const std::optional<Failure>& failure = step.failure) {
    said = {{"type", "error"}, {"status", failure->status}, {"message", failure->message}};
    if (!failure->body.is_null()) said["body"] = failure->body;
    return said;
  }
  const Reply& reply = step.reply;
  said["type"] = reply.calls.empty() ? "text" : "tool_call";
  if (reply.calls.empty() || !reply.text.empty()) said["text"] = reply.text;
  if (!reply.reasoning.empty()) said["reasoning"] = reply.reasoning;
  if (reply.finish) said["finish"] = Name(*reply.finish);
  for (const ToolCall& call : reply.calls) {
    Json entry = {{"name", call.name}, {"arguments", call.arguments}};
    if (!call.id.empty()) entry["id"] = call.id;
    if (!call.name_space.empty()) entry["namespace"] = call.name_space;
    said["calls"].push_back(std::move(entry));
  }
  if (reply.usage) {
    said["usage"]["input_tokens"] = reply.usage->input_tokens;
    said["usage"]["output_tokens"] = reply.usage->output_tokens;
  }
  return said;
}

}  // namespace qa::mock
