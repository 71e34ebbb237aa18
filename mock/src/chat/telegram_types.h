// The bus's users, chats, messages and events as the objects of the Telegram Bot API.
#pragma once

#include <cstdint>

#include "qa/mock/chat_bus.h"

namespace qa::mock::telegram {

// A refusal, in the API's words.
struct Error {
  int status;
  std::string description;
};

Json User(const std::string& name);
Json Chat(const ChatBus& bus, const std::string& address);
Json Message(const ChatBus& bus, const ChatMessage& message);
// The member that an Update has beside its id; null for an event that a bot is not told of.
// `before` is the actor's earlier reaction.
Json Update(const ChatBus& bus, const ChatEvent& event, const std::string& before);

// A bot reaches only chats in which someone has written. Throws Error.
std::string AddressOf(const ChatBus& bus, std::int64_t chat_id, std::int64_t thread_id);

// The length that the API counts: UTF-16 code units.
std::size_t Length(std::string_view utf8);

}  // namespace qa::mock::telegram
