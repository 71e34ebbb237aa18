#include "chat/telegram_types.h"

#include <algorithm>
#include <ctime>

#include "base/pattern.h"
#include "qa/mock/telegram.h"

namespace qa::mock {
namespace {

// FNV-1a, folded into what fits every client's integers, and above the bot's own number.
std::int64_t NumberFor(const std::string& name) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char letter : name) hash = (hash ^ letter) * 16777619U;
  return hash % 2'000'000'000 + 10'000;
}

std::int64_t ChatId(const ChatAddress& place) {
  if (place.kind == "dm") return TelegramFace::UserId(place.name);
  return -1'000'000'000'000 -
         NumberFor((place.kind == "channel" ? "channel:" : "group:") + place.name);
}

std::int64_t ThreadId(const ChatAddress& place) {
  return place.thread.empty() ? 0 : NumberFor(place.thread);
}

Json EntitiesIn(const std::string& text) {
  static const Pattern kEntity(R"(^/\w{1,32}(?:@\w{1,32})?|\B@\w{1,32})");
  Json entities = Json::array();
  for (const Match& match : kEntity.find_all(text)) {
    const std::string_view entity = match.groups.front();
    entities.push_back({{"type", entity.front() == '/' ? "bot_command" : "mention"},
                        {"offset", telegram::Length(std::string_view(text.data(), entity.data()))},
                        {"length", entity.size()}});
  }
  return entities;
}

Json Reactions(const std::string& emoji) {
  return emoji.empty() ? Json::array() : Json::array({{{"type", "emoji"}, {"emoji", emoji}}});
}

}  // namespace

std::int64_t TelegramFace::UserId(const std::string& name) {
  return name == ChatBus::kBot ? 1000 : NumberFor(name);
}

std::size_t telegram::Length(std::string_view utf8) {
  std::size_t units = 0;
  for (const unsigned char byte : utf8) units += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80 ? 1 : 0;
  return units;
}

Json telegram::User(const std::string& name) {
  return {{"id", TelegramFace::UserId(name)},
          {"is_bot", name == ChatBus::kBot},
          {"first_name", name},
          {"username", name}};
}

Json telegram::Chat(const ChatBus& bus, const std::string& address) {
  const ChatAddress place = ChatAddress::Parse(address);
  if (place.kind == "dm")
    return {{"id", ChatId(place)},
            {"type", "private"},
            {"first_name", place.name},
            {"username", place.name}};
  if (place.kind == "channel")
    return {{"id", ChatId(place)}, {"type", "channel"}, {"title", place.name}};
  Json chat = {{"id", ChatId(place)}, {"type", "supergroup"}, {"title", place.name}};
  const auto in_a_thread = [&](const ChatMessage& message) {
    return message.address.starts_with("thread:" + place.name + "/");
  };
  if (std::ranges::any_of(bus.messages(), in_a_thread)) chat["is_forum"] = true;
  return chat;
}

// Gateways drop messages that look old, so the date is the real one.
Json telegram::Message(const ChatBus& bus, const ChatMessage& message) {
  const ChatAddress place = ChatAddress::Parse(message.address);
  Json json = {{"message_id", message.id},
               {"date", std::time(nullptr)},
               {"chat", Chat(bus, message.address)},
               {"text", message.text}};
  if (place.kind == "channel") {
    json["sender_chat"] = json["chat"];
  } else {
    json["from"] = User(message.sender);
  }
  if (place.kind == "thread")
    json.update({{"message_thread_id", ThreadId(place)}, {"is_topic_message", true}});
  if (message.edited) json["edit_date"] = json["date"];
  if (Json entities = EntitiesIn(message.text); !entities.empty())
    json["entities"] = std::move(entities);
  if (message.reply_to != 0) {
    ChatMessage original = bus.messages().at(message.reply_to - 1);
    original.reply_to = 0;
    json["reply_to_message"] = Message(bus, original);
  }
  return json;
}

Json telegram::Update(const ChatBus& bus, const ChatEvent& event, const std::string& before) {
  const ChatMessage& message = event.message;
  if (event.actor == ChatBus::kBot || event.kind == ChatEvent::Kind::kDeleted) return nullptr;
  if (event.kind == ChatEvent::Kind::kReacted) {
    const auto now = message.reactions.find(event.actor);
    return {{"message_reaction",
             {{"chat", Chat(bus, message.address)},
              {"message_id", message.id},
              {"user", User(event.actor)},
              {"date", std::time(nullptr)},
              {"old_reaction", Reactions(before)},
              {"new_reaction", Reactions(now == message.reactions.end() ? "" : now->second)}}}};
  }
  const std::string kind = message.address.starts_with("channel:") ? "channel_post" : "message";
  return {
      {event.kind == ChatEvent::Kind::kEdited ? "edited_" + kind : kind, Message(bus, message)}};
}

std::string telegram::AddressOf(const ChatBus& bus, std::int64_t chat_id, std::int64_t thread_id) {
  bool chat_exists = false;
  for (const ChatMessage& message : bus.messages()) {
    const ChatAddress place = ChatAddress::Parse(message.address);
    if (ChatId(place) != chat_id) continue;
    chat_exists = true;
    if (ThreadId(place) == thread_id) return message.address;
    if (thread_id == 0) return "group:" + place.name;
  }
  throw Error{
      400, chat_exists ? "Bad Request: message thread not found" : "Bad Request: chat not found"};
}

}  // namespace qa::mock
