#include "cli/chat_control.h"

#include "base/pattern.h"
#include "qa/mock/internal/debugging.h"

namespace qa::mock {
namespace {

constexpr std::chrono::milliseconds kLongestChatWait = std::chrono::seconds(30);

void RefuseChat(Exchange& exchange, int status, const std::string& message) {
  exchange.send({.status = status}, Dump({{"error", {{"message", "qa-mock: " + message}}}}));
}

}  // namespace

ChatControl::ChatControl(HttpServer& server, TelegramOptions options)
    : server_(server),
      listening_(bus_.listen([this](const ChatEvent&) {
        server_.post(
            [this] { watches_.remove_if([&](const auto& one) { return answer_if_due(*one); }); });
      })),
      telegram_(bus_, std::move(options)) {}

void ChatControl::handle(const HttpRequest& request, const std::shared_ptr<Exchange>& exchange) {
  static const Pattern kEvents(R"(GET /events/(\d{1,18})(?:\?timeout_ms=(\d{1,9}))?)");
  static const Pattern kUser(R"(GET /users/([\w.-]{1,64}))");
  const std::string asked =
      request.method + " " + Excerpt(request.target.substr(kChatPrefix.size()));
  if (request.refusal != 0) return RefuseChat(*exchange, request.refusal, request.reason);
  if (asked == "POST /reset") reset();
  if (asked == "POST /reset" || asked == "GET ") return exchange->send({}, Dump(state()));
  if (const std::optional<Match> user = kUser.match(asked))
    return exchange->send({}, Dump({{"telegram_id", TelegramFace::UserId(user->text(1))}}));
  if (const std::optional<Match> wait = kEvents.match(asked)) {
    return watch(
        std::stoull(wait->text(1)),
        wait->has(2) ? std::chrono::milliseconds(std::stoi(wait->text(2))) : kLongestChatWait,
        exchange);
  }
  if (asked != "POST /messages") {
    return RefuseChat(*exchange, 404,
                      "the chat has: GET /_qa/chat, and below it POST messages, GET "
                      "events/FROM?timeout_ms=N, GET users/NAME and POST reset");
  }
  try {
    exchange->send({}, Dump(internal::PostInbound(bus_, ParseJson(request.body, "the body"))));
  } catch (const InputError& error) {
    RefuseChat(*exchange, 400, error.what());
  }
}

Json ChatControl::state() const {
  // From the events, so that the messages and `next` are of one moment.
  const std::vector<ChatEvent> all = bus_.events(hidden_events_);
  std::map<std::size_t, ChatMessage> latest;
  for (const ChatEvent& event : all) latest[event.message.id] = event.message;
  Json messages = Json::array();
  for (const auto& [id, message] : latest) {
    if (id > hidden_messages_) messages.push_back(message);
  }
  return {{"schema", 1}, {"messages", messages}, {"next", hidden_events_ + all.size()}};
}

Json ChatControl::events(std::size_t from) const {
  constexpr std::array kKinds = {"posted", "edited", "deleted", "reacted"};
  std::size_t number = std::max(from, hidden_events_);
  Json listed = Json::array();
  for (const ChatEvent& event : bus_.events(number)) {
    listed.push_back({{"number", number++},
                      {"kind", kKinds.at(static_cast<std::size_t>(event.kind))},
                      {"actor", event.actor},
                      {"message", event.message}});
  }
  return {{"events", listed}, {"next", number}};
}

void ChatControl::reset() {
  hidden_events_ = bus_.events().size();
  hidden_messages_ = bus_.messages().size();
  telegram_.drop_updates();
}

bool ChatControl::answer_if_due(const Watch& watch) const {
  const Json answer = events(watch.from);
  if (answer["events"].empty()) return false;
  watch.exchange->send({}, Dump(answer));
  return true;
}

void ChatControl::watch(std::size_t from, std::chrono::milliseconds limit,
                        const std::shared_ptr<Exchange>& exchange) {
  if (answer_if_due({from, exchange})) return;
  const std::weak_ptr weak = watches_.emplace_back(std::make_shared<Watch>(Watch{from, exchange}));
  exchange->suspend([this, weak] { watches_.remove(weak.lock()); });
  server_.post_after(limit, [this, weak] {
    const auto expired = weak.lock();
    if (!expired) return;
    watches_.remove(expired);
    const Json answer = events(expired->from);
    expired->exchange->send({.status = answer["events"].empty() ? 408 : 200}, Dump(answer));
  });
}

}  // namespace qa::mock
