// One call of the Bot API: its parameters, and every method but getUpdates.
#pragma once

#include "chat/telegram_types.h"
#include "http/server.h"

namespace qa::mock::telegram {

// From the query, and from a JSON or form body. Throws Error.
Json ParametersOf(const HttpRequest& request);
// A number, which a client may also send as text; 0 if it is absent. Throws Error.
std::int64_t Integer(const Json& parameters, const std::string& name);
// An object or array, which a form holds as JSON text; null if it is absent.
Json Nested(const Json& parameters, const std::string& name);

// How each of the bot's messages is shown, beyond its text: its markup and its buttons. By its id.
using Looks = std::map<int, Json>;

// The result of a method, whose name is in lower case. Throws Error.
Json Perform(ChatBus& bus, Looks& looks, const std::string& method, const Json& parameters);

}  // namespace qa::mock::telegram
