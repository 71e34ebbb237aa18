// What OpenAI Responses refuses in the input of a request.
#include <map>
#include <set>

#include "dialect/content.h"
#include "dialect/fields.h"
#include "dialect/seal.h"
#include "rules/breaches.h"

namespace qa::mock {
namespace {

// A call and its output need not be neighbours, and either may be in the stored history.
void CheckOutputs(const Json::array_t& input, const StoredResponses::Link& link, Breaches& found) {
  constexpr std::size_t kLongestId = 64;
  std::set<std::string> calls;
  std::map<std::string, std::string> open;  // The tool of each call that has no output yet.
  for (const Message& message :
       link.earlier ? std::span(link.earlier->messages) : std::span<const Message>()) {
    open.erase(message.call_id);
    for (const ToolCall& call : message.calls) open[*calls.insert(call.id).first] = call.name;
  }
  bool refers = false;
  for (std::size_t index = 0; index < input.size(); ++index) {
    const Json& item = input[index];
    const std::string& id = StringField(item, "call_id");
    const std::string answered = AnsweredCallId(item);
    refers = refers || StringField(item, "type") == "item_reference" || item.size() == 1;
    if (id.size() > kLongestId)
      found.add("responses.call_id_length", "input[{}] has the call_id {}", index, Quoted(id));
    if (answered.empty() && !id.empty()) {
      open[*calls.insert(id).first] = StringField(item, item.contains("name") ? "name" : "type");
    } else if (!answered.empty() && open.erase(answered) == 0 && !calls.contains(answered) &&
               link.whole) {
      found.add("responses.result_needs_call",
                "the tool result in input[{}] has the id {}, which no earlier call has", index,
                Quoted(answered));
    }
  }
  // An item that we do not have may be the output.
  if (refers) return;
  for (const auto& [id, tool] : open) {
    found.add("responses.call_needs_result", "the call {} of the tool {} has no output", Quoted(id),
              Quoted(tool));
  }
}

void CheckReasoning(const Json::array_t& input, std::size_t index, const Wire& wire,
                    Breaches& found) {
  static const Json kNothing;
  const std::string& id = StringField(input[index], "id");
  const std::string& sealed = StringField(input[index], "encrypted_content");
  if (!sealed.empty() && wire.issued != nullptr && !IsSealed(sealed)) {
    found.add("responses.encrypted_content_intact", "input[{}] has content that was not sent",
              index);
  }
  if (id.empty()) return;
  if (!wire.link.stores) {
    if (sealed.empty())
      found.add("responses.reasoning_encrypted",
                "input[{}] has only the id {}, and nothing was stored", index, Quoted(id));
    return;
  }
  const Json& next = index + 1 < input.size() ? input[index + 1] : kNothing;
  const std::string follower = wire.issued == nullptr ? "" : wire.issued->follower_of(id);
  const bool by_model = next.is_object() && AnsweredCallId(next).empty() &&
                        next.value("role", Json("assistant")) == "assistant";
  if (follower.empty() ? by_model : StringField(next, "id") == follower) return;
  found.add("responses.reasoning_needs_item", "the reasoning {} in input[{}] is not followed by {}",
            Quoted(id), index, follower.empty() ? "an item of the model" : Quoted(follower));
}

}  // namespace

void CheckResponses(const Wire& wire, Breaches& found) {
  const Json::array_t& input = ArrayField(wire.body.json, "input");
  const std::string& previous = wire.request.previous_response;
  if (!previous.empty() && wire.issued != nullptr && !wire.issued->may_have(previous)) {
    found.add("responses.previous_response", "no response {} was stored", Quoted(previous));
  }
  CheckOutputs(input, wire.link, found);
  std::set<std::string_view> ids;
  for (std::size_t index = 0; index < input.size(); ++index) {
    const std::string& id = StringField(input[index], "id");
    const std::string& type = StringField(input[index], "type");
    // That item's id is the id of its call.
    if (!id.empty() && type != "local_shell_call_output" && !ids.insert(id).second) {
      found.add("responses.unique_item_ids", "input[{}] has the id {} of an earlier item", index,
                Quoted(id));
    }
    if (type == "reasoning") CheckReasoning(input, index, wire, found);
  }
}

}  // namespace qa::mock
