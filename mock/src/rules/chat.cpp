// What OpenAI Chat Completions refuses in the messages of a request.
#include <map>

#include "dialect/fields.h"
#include "rules/breaches.h"

namespace qa::mock {
namespace {

class ChatHistory {
 public:
  explicit ChatHistory(Breaches& found) : found_(found) {}

  void add(const Json& message, std::size_t index) {
    if (StringField(message, "role") == "tool") return add_result(message, index);
    last_other_ = index;
    const Json& calls = Field(message, "tool_calls");
    if (calls.is_array() && calls.empty())
      found_.add("chat.calls_not_empty", "messages[{}] has \"tool_calls\": []", index);
    for (const Json& call : AsList(calls)) add_call(call, index);
  }

  void finish() const {
    for (const auto& [id, call] : calls_) check_answered(id, call);
  }

 private:
  struct Made {
    std::string_view name;
    std::size_t message = 0;
    bool answered = false;
  };

  void add_call(const Json& call, std::size_t index) {
    constexpr std::size_t kLongestId = 40;
    const std::string& id = StringField(call, "id");
    const std::string& name = StringField(EitherField(call, "function", "custom"), "name");
    if (!IsWord(name))
      found_.add("chat.call_name_pattern", "messages[{}] calls {}", index, Quoted(name));
    if (id.size() > kLongestId)
      found_.add("chat.call_id_length", "a call in messages[{}] has the id {}", index, Quoted(id));
    if (const auto earlier = calls_.find(id);
        earlier != calls_.end() && earlier->second.message != index)
      check_answered(id, earlier->second);
    calls_[id] = {name, index};
  }

  void add_result(const Json& message, std::size_t index) {
    const std::string& id = StringField(message, "tool_call_id");
    const auto call = calls_.find(id);
    if (call == calls_.end()) {
      return found_.add(
          "chat.result_needs_call",
          "the tool result {} in messages[{}] has the id {}, which no earlier call has",
          Quoted(TextOf(Field(message, "content"))), index, Quoted(id));
    }
    call->second.answered = true;
    if (call->second.message == last_other_) return;
    found_.add(
        "chat.results_first",
        "messages[{}] stands between the call {} of the tool {} and its result in messages[{}]",
        last_other_, Quoted(id), Quoted(call->second.name), index);
  }

  void check_answered(std::string_view id, const Made& call) const {
    if (call.answered) return;
    found_.add("chat.call_needs_result", "the call {} of the tool {} in messages[{}] has no result",
               Quoted(id), Quoted(call.name), call.message);
  }

  Breaches& found_;
  std::map<std::string_view, Made> calls_;
  std::size_t last_other_ = 0;  // The newest message that is no result.
};

}  // namespace

void CheckChat(const Wire& wire, Breaches& found) {
  const Json::array_t& messages = ArrayField(wire.body.json, "messages");
  if (messages.empty()) found.add("chat.messages_not_empty", "\"messages\" is empty");
  ChatHistory history(found);
  for (std::size_t index = 0; index < messages.size(); ++index) history.add(messages[index], index);
  history.finish();
}

}  // namespace qa::mock
