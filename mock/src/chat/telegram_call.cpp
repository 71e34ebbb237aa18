#include "chat/telegram_call.h"

#include <charconv>
#include <set>
#include <sstream>

#include "base/text.h"
#include "chat/telegram_markup.h"
#include "qa/json_pattern.h"

namespace qa::mock::telegram {
namespace {

constexpr std::size_t kLongestText = 4096;

std::string FormDecoded(const std::string& text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at] == '+' ? ' ' : text[at];
    if (byte == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 3], byte, 16).ptr == &text[at + 3])
      at += 2;
    plain += static_cast<char>(byte);
  }
  return plain;
}

void AddForm(const std::string& form, Json& parameters) {
  std::istringstream fields(form);
  for (std::string field; std::getline(fields, field, '&');) {
    const std::size_t equals = field.find('=');
    if (equals != std::string::npos)
      parameters[FormDecoded(field.substr(0, equals))] = FormDecoded(field.substr(equals + 1));
  }
}

// A form spells it as its client's language does.
bool IsOn(const Json& parameters, const std::string& name) {
  const Json value = parameters.value(name, Json());
  const std::string word = LowerCase(value.is_string() ? value.get<std::string>() : Dump(value));
  return word == "true" || word == "yes" || word == "1";
}

void CheckButtons(const Json& rows) {
  constexpr std::size_t kLongestData = 64;
  for (const Json& row : rows) {
    for (const Json& button : row) {
      if (TextAt(button, "/callback_data").size() > kLongestData)
        throw Error{400, "Bad Request: BUTTON_DATA_INVALID"};
    }
  }
}

// Throws Error unless Telegram would send this text and these buttons.
Json LookOf(const Json& parameters) {
  const std::string text = parameters.value("text", "");
  const std::string mode = TextAt(parameters, "/parse_mode");
  const std::string shown = WithoutMarkup(text, mode);
  if (Trimmed(shown).empty()) throw Error{400, "Bad Request: message text is empty"};
  if (Length(Trimmed(shown)) > kLongestText) throw Error{400, "Bad Request: message is too long"};
  const Json buttons = At(Nested(parameters, "reply_markup"), "/inline_keyboard");
  CheckButtons(buttons);
  return {{"mode", shown == text ? "" : LowerCase(mode)},
          {"entities", Nested(parameters, "entities")},
          {"buttons", buttons.empty() ? Json() : buttons}};
}

std::optional<ChatMessage> FindMessage(const ChatBus& bus, const Json& parameters,
                                       std::int64_t id) {
  for (const ChatMessage& message : bus.messages()) {
    if (message.id == id && !message.deleted &&
        Chat(bus, message.address)["id"] == Integer(parameters, "chat_id"))
      return message;
  }
  return std::nullopt;
}

ChatMessage NamedMessage(const ChatBus& bus, const Json& parameters) {
  const std::optional<ChatMessage> found =
      FindMessage(bus, parameters, Integer(parameters, "message_id"));
  if (!found) throw Error{400, "Bad Request: message not found"};
  return *found;
}

// A reply goes into the thread of what it answers.
ChatMessage Send(ChatBus& bus, Looks& looks, const Json& parameters) {
  const std::string address =
      AddressOf(bus, Integer(parameters, "chat_id"), Integer(parameters, "message_thread_id"));
  const Json reply = Nested(parameters, "reply_parameters");
  const std::int64_t reply_to =
      reply.is_object() ? Integer(reply, "message_id") : Integer(parameters, "reply_to_message_id");
  const std::optional<ChatMessage> answered = FindMessage(bus, parameters, reply_to);
  if (reply_to != 0 && !answered &&
      !IsOn(reply.is_object() ? reply : parameters, "allow_sending_without_reply")) {
    throw Error{400, "Bad Request: message to be replied not found"};
  }
  Json look = LookOf(parameters);
  ChatMessage sent = bus.post(answered ? answered->address : address, ChatBus::kBot,
                              parameters["text"], answered ? answered->id : 0);
  looks[sent.id] = std::move(look);
  return sent;
}

ChatMessage Edit(ChatBus& bus, Looks& looks, const Json& parameters) {
  const ChatMessage before = NamedMessage(bus, parameters);
  Json look = LookOf(parameters);
  const std::string text = parameters["text"];
  if (Trimmed(text) == Trimmed(before.text) && look == looks[before.id]) {
    throw Error{
        400,
        "Bad Request: message is not modified: the text and the buttons are those that it has"};
  }
  ChatMessage edited = bus.edit(before.id, ChatBus::kBot, text);
  looks[before.id] = std::move(look);
  return edited;
}

}  // namespace

Json ParametersOf(const HttpRequest& request) {
  Json parameters = Json::object();
  if (const std::size_t query = request.target.find('?'); query != std::string::npos)
    AddForm(request.target.substr(query + 1), parameters);
  if (request.body.empty()) return parameters;
  const auto type = request.headers.find("content-type");
  const std::string content_type = type == request.headers.end() ? "" : type->second;
  if (content_type.starts_with("application/x-www-form-urlencoded")) {
    AddForm(request.body, parameters);
  } else if (content_type.starts_with("application/json")) {
    parameters.update(ParseJson(request.body, "the body"));
  } else {
    throw Error{400, "Bad Request: this stand-in takes JSON and URL-encoded bodies only"};
  }
  return parameters;
}

std::int64_t Integer(const Json& parameters, const std::string& name) {
  if (!parameters.contains(name) || parameters[name].is_null()) return 0;
  const Json number = Nested(parameters, name);
  if (!number.is_number_integer()) throw Error{400, "Bad Request: " + name + " must be an integer"};
  return number;
}

Json Nested(const Json& parameters, const std::string& name) {
  const Json value = parameters.value(name, Json());
  return value.is_string() ? ParseJson(value.get<std::string>(), name) : value;
}

Json Perform(ChatBus& bus, Looks& looks, const std::string& method, const Json& parameters) {
  static const std::set<std::string> kWithoutEffect = {"deletewebhook", "deletemycommands",
                                                       "setmycommands", "sendchataction"};
  const auto named = [&] { return NamedMessage(bus, parameters).id; };
  if (kWithoutEffect.contains(method)) return true;
  if (method == "getwebhookinfo")
    return {{"url", ""}, {"has_custom_certificate", false}, {"pending_update_count", 0}};
  if (method == "getchat") return Chat(bus, AddressOf(bus, Integer(parameters, "chat_id"), 0));
  if (method == "sendmessage") return Message(bus, Send(bus, looks, parameters));
  if (method == "editmessagetext") return Message(bus, Edit(bus, looks, parameters));
  if (method == "deletemessage") return bus.remove(named(), ChatBus::kBot).deleted;
  if (method == "setmessagereaction") {
    const Json reactions = Nested(parameters, "reaction");
    bus.react(named(), ChatBus::kBot,
              reactions.empty() ? "" : reactions.at(0).at("emoji").get<std::string>());
    return true;
  }
  if (method != "getme") throw Error{404, "Not Found: method not found"};
  Json bot = User(ChatBus::kBot);
  bot.update({{"can_join_groups", true},
              {"can_read_all_group_messages", true},
              {"supports_inline_queries", false}});
  return bot;
}

}  // namespace qa::mock::telegram
