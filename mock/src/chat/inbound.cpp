#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"
#include "qa/json_pattern.h"
#include "qa/mock/chat_bus.h"
#include "qa/mock/internal/debugging.h"

namespace qa::mock::internal {

Json PostInbound(ChatBus& bus, const Json& message) {
  const std::vector<std::string> members = {"address", "sender", "text", "reply_to"};
  for (const std::string& key : KeysOf(message)) {
    if (std::ranges::count(members, key) > 0) continue;
    throw InputError(
        fmt::format("a message has no member {}{}", Dump(Excerpt(key)), DidYouMean(key, members)));
  }
  const auto text_of = [&](const std::string& member) {
    std::string text = TextAt(message, "/" + member);
    if (text.empty()) throw InputError(fmt::format("a message needs \"{}\", as text", member));
    return text;
  };
  const std::string address = text_of("address");
  const std::string sender = text_of("sender");
  if (sender == ChatBus::kBot)
    throw InputError(sender + " is the gateway's own user; send the message as someone else");
  const Json reply_to = message.value("reply_to", Json(0));
  if (!reply_to.is_number_integer() || reply_to != reply_to.get<int>())
    throw InputError("\"reply_to\" must be the id of a message");
  return bus.post(address, sender, text_of("text"), reply_to);
}

}  // namespace qa::mock::internal
