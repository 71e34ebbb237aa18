// Internal: what the report and the live page need of the mock. It may change in any release.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "qa/mock/request.h"

namespace qa::mock {
class ChatBus;
class Provider;
}  // namespace qa::mock

namespace qa::mock::internal {

// Reads the detail of a journal's "request" again. Throws InputError.
Request StoredRequest(const Json& detail);

struct DueReply {
  std::string conversation;
  std::string description;  // One line.
  Json reply;               // As a step of a script file. Null if a real provider is to give it.
  std::function<void()> release;  // Any thread, for as long as the hold is kept.
};
// Returns a hold, or null to let the reply go. The provider drops the hold once the reply is
// released or its client has left.
using ReplyHolder = std::function<std::shared_ptr<void>(DueReply)>;
// Shows each reply to `holder`, on the provider's thread, before any of it is sent.
void HoldReplies(Provider& provider, ReplyHolder holder);

// Posts {"address", "sender", "text", "reply_to"} as a user, and returns the message. Throws
// InputError. Link QaLanes::mock_chat.
Json PostInbound(ChatBus& bus, const Json& message);

}  // namespace qa::mock::internal
