// A chat service whose whole state can be read; see docs/channel.md. Link QaLanes::mock_chat. It
// speaks no protocol: a face, such as qa/mock/telegram.h, shows it to a gateway.
//
//   const ChatMessage asked = bus.post("group:team", "alice", "@qa_bot hello");
//
// An address is dm:<user>, group:<room>, channel:<room>, or thread:<room>/<id> for a thread of
// group:<room>. Nothing depends on the clock or on chance. Thread-safe; accessors return copies.
// A wrong address, name or id throws InputError.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa::mock {

struct ChatAddress {
  std::string kind;  // dm, group, channel or thread.
  std::string name;  // The user or the room.
  std::string thread;

  static ChatAddress Parse(const std::string& address);
};

struct ChatMessage {
  int id = 0;  // From 1, over all addresses.
  std::string address;
  std::string sender;
  std::string text;
  int reply_to = 0;
  bool edited = false;
  bool deleted = false;
  std::map<std::string, std::string> reactions;  // By who reacted.
};
void to_json(Json& json, const ChatMessage& message);

struct ChatEvent {
  enum class Kind { kPosted, kEdited, kDeleted, kReacted };
  Kind kind = Kind::kPosted;
  std::string actor;
  ChatMessage message;  // As it was afterwards.
};

class ChatBus {
 public:
  // The gateway's user. "@qa_bot" in a text mentions it.
  static constexpr const char* kBot = "qa_bot";

  ChatBus();
  ChatBus(const ChatBus&) = delete;
  ChatBus& operator=(const ChatBus&) = delete;
  ~ChatBus();

  ChatMessage post(const std::string& address, const std::string& sender, std::string text,
                   int reply_to = 0);
  // Only its sender may edit a message.
  ChatMessage edit(int id, const std::string& actor, std::string text);
  ChatMessage remove(int id, const std::string& actor);
  // An empty `emoji` takes the actor's reaction back.
  ChatMessage react(int id, const std::string& actor, const std::string& emoji);

  // Deleted ones too, oldest first. Those of all addresses if none is given.
  std::vector<ChatMessage> messages(const std::string& address = "") const;
  // All that happened, less the first `skipped` events.
  std::vector<ChatEvent> events(std::size_t skipped = 0) const;
  // The oldest message that `accepts`, which must not use the bus; nothing if none comes in time.
  [[nodiscard]] std::optional<ChatMessage> wait_for(
      const std::function<bool(const ChatMessage&)>& accepts,
      std::chrono::milliseconds timeout) const;

  // Calls `listener` with each further event, on the thread that caused it, for as long as the
  // result is kept. It must not use the bus.
  [[nodiscard]] std::shared_ptr<void> listen(std::function<void(const ChatEvent&)> listener);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace qa::mock
