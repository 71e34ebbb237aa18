#include "rules/stored.h"

#include "dialect/fields.h"

namespace qa::mock {
namespace {

constexpr std::size_t kMostStoredBytes = std::size_t{32} << 20;

std::string KeyOfConversation(const std::string& id) { return "conversation " + id; }

}  // namespace

StoredResponses::Link StoredResponses::resolve(Json& body) const {
  const Json& named = Field(body, "conversation");
  const std::string& previous = StringField(body, "previous_response_id");
  Link link = {.stores = Field(body, "store") != false,
               .conversation = named.is_object() ? StringField(named, "id") : TextOf(named)};
  if (!previous.empty() || !link.conversation.empty()) {
    link.earlier = find(previous.empty() ? KeyOfConversation(link.conversation) : previous);
    link.whole = link.earlier != nullptr && link.earlier->whole;
  }
  if (!Field(body, "input").is_array()) return link;
  for (Json& item : body["input"]) {
    const std::string id = StringField(item, "id");
    if (id.empty() || (item.size() > 1 && StringField(item, "type") != "item_reference")) continue;
    const std::shared_ptr<const StoredResponse> owner = find(id);
    link.whole = link.whole && owner != nullptr;
    if (owner == nullptr) continue;
    for (const Json& given : owner->output) {
      if (StringField(given, "id") == id) item = given;
    }
  }
  return link;
}

void StoredResponses::add(const Link& link, const Turn& turn, const Conversation& conversation) {
  if (!link.stores && link.conversation.empty()) return;
  Json response = ResponsesCodec().whole(turn);
  StoredResponse stored = {.conversation = &conversation,
                           .messages = turn.request.messages,
                           .whole = link.whole,
                           .output = std::move(response["output"]),
                           .keys = {StringField(response, "id")}};
  stored.messages.push_back(
      {.role = Role::kAssistant, .text = turn.reply.text, .calls = turn.reply.calls});
  if (!turn.reply.text.empty()) stored.messages.back().parts = {turn.reply.text};
  if (!link.conversation.empty()) stored.keys.push_back(KeyOfConversation(link.conversation));
  for (const Json& item : stored.output) stored.keys.push_back(StringField(item, "id"));
  stored.bytes = 4096 + 2 * (turn.request.body.size() + Dump(stored.output).size()) +
                 (link.earlier ? link.earlier->bytes : 0);
  bytes_ += stored.bytes;
  const auto& added =
      oldest_first_.emplace_back(std::make_shared<StoredResponse>(std::move(stored)));
  for (const std::string& key : added->keys) by_key_[key] = added;
  for (; bytes_ > kMostStoredBytes && oldest_first_.size() > 1; oldest_first_.pop_front()) {
    has_forgotten_ = true;
    bytes_ -= oldest_first_.front()->bytes;
    for (const std::string& key : oldest_first_.front()->keys) {
      if (find(key) == oldest_first_.front()) by_key_.erase(key);
    }
  }
}

bool StoredResponses::may_have(const std::string& response_id) const {
  const std::shared_ptr<const StoredResponse> stored = find(response_id);
  return stored == nullptr ? has_forgotten_ : stored->keys.front() == response_id;
}

std::string StoredResponses::follower_of(const std::string& item_id) const {
  const std::shared_ptr<const StoredResponse> owner = find(item_id);
  for (std::size_t index = 1; owner != nullptr && index < owner->output.size(); ++index) {
    if (StringField(owner->output[index - 1], "id") == item_id)
      return StringField(owner->output[index], "id");
  }
  return "";
}

std::shared_ptr<const StoredResponse> StoredResponses::find(const std::string& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second;
}

}  // namespace qa::mock
