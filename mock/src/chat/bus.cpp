#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>

#include <fmt/core.h>

#include "base/pattern.h"
#include "qa/mock/chat_bus.h"

namespace qa::mock {
namespace {

using Change = ChatEvent::Kind;

void CheckUser(const std::string& user) {
  static const Pattern kName(R"([\w.-]{1,64})");
  if (kName.match(user)) return;
  throw InputError(fmt::format("{} is no user: use up to 64 letters, digits, '_', '.' and '-'",
                               Dump(Excerpt(user))));
}

}  // namespace

struct ChatBus::State {
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<ChatMessage> messages;
  std::vector<ChatEvent> events;
  std::list<std::function<void(const ChatEvent&)>> listeners;

  ChatMessage& find(int id) {
    if (id < 1 || id > std::ssize(messages) || messages[id - 1].deleted)
      throw InputError(fmt::format("there is no message {}", id));
    return messages[id - 1];
  }

  ChatMessage announce(Change kind, const std::string& actor, const ChatMessage& message) {
    events.push_back({kind, actor, message});
    for (const auto& listener : listeners) listener(events.back());
    changed.notify_all();
    return message;
  }
};

ChatAddress ChatAddress::Parse(const std::string& address) {
  static const Pattern kForm(
      R"((dm|group|channel):([\w.-]{1,64})|(thread):([\w.-]{1,64})/([\w.-]{1,64}))");
  const std::optional<Match> parts = kForm.match(address);
  if (!parts) {
    throw InputError(
        fmt::format("{} is none of dm:<user>, group:<room>, channel:<room> and thread:<room>/<id>",
                    Dump(Excerpt(address))));
  }
  return {parts->text(1) + parts->text(3), parts->text(2) + parts->text(4), parts->text(5)};
}

void to_json(Json& json, const ChatMessage& message) {
  json = {{"id", message.id},           {"address", message.address},    {"sender", message.sender},
          {"text", message.text},       {"reply_to", message.reply_to},  {"edited", message.edited},
          {"deleted", message.deleted}, {"reactions", message.reactions}};
}

ChatBus::ChatBus() : state_(std::make_shared<State>()) {}
ChatBus::~ChatBus() = default;

ChatMessage ChatBus::post(const std::string& address, const std::string& sender, std::string text,
                          int reply_to) {
  CheckUser(sender);
  const ChatAddress place = ChatAddress::Parse(address);
  if (place.kind == "dm" && sender != place.name && sender != kBot)
    throw InputError(fmt::format("{} cannot write in {}", sender, address));
  const std::scoped_lock lock(state_->mutex);
  if (reply_to != 0 && state_->find(reply_to).address != address)
    throw InputError(fmt::format("the message {} is not in {}", reply_to, address));
  state_->messages.push_back(
      {static_cast<int>(state_->messages.size()) + 1, address, sender, std::move(text), reply_to});
  return state_->announce(Change::kPosted, sender, state_->messages.back());
}

ChatMessage ChatBus::edit(int id, const std::string& actor, std::string text) {
  const std::scoped_lock lock(state_->mutex);
  ChatMessage& message = state_->find(id);
  if (message.sender != actor)
    throw InputError(fmt::format("the message {} can't be edited by {}", id, actor));
  message.text = std::move(text);
  message.edited = true;
  return state_->announce(Change::kEdited, actor, message);
}

ChatMessage ChatBus::remove(int id, const std::string& actor) {
  CheckUser(actor);
  const std::scoped_lock lock(state_->mutex);
  ChatMessage& message = state_->find(id);
  message.deleted = true;
  return state_->announce(Change::kDeleted, actor, message);
}

ChatMessage ChatBus::react(int id, const std::string& actor, const std::string& emoji) {
  CheckUser(actor);
  const std::scoped_lock lock(state_->mutex);
  ChatMessage& message = state_->find(id);
  message.reactions[actor] = emoji;
  if (emoji.empty()) message.reactions.erase(actor);
  return state_->announce(Change::kReacted, actor, message);
}

std::vector<ChatMessage> ChatBus::messages(const std::string& address) const {
  if (!address.empty()) ChatAddress::Parse(address);  // A typo must not read as silence.
  const std::scoped_lock lock(state_->mutex);
  std::vector<ChatMessage> found = state_->messages;
  std::erase_if(found, [&](const ChatMessage& message) {
    return !address.empty() && message.address != address;
  });
  return found;
}

std::vector<ChatEvent> ChatBus::events(std::size_t skipped) const {
  const std::scoped_lock lock(state_->mutex);
  const std::vector<ChatEvent>& all = state_->events;
  return {all.begin() + static_cast<std::ptrdiff_t>(std::min(skipped, all.size())), all.end()};
}

std::optional<ChatMessage> ChatBus::wait_for(const std::function<bool(const ChatMessage&)>& accepts,
                                             std::chrono::milliseconds timeout) const {
  std::unique_lock lock(state_->mutex);
  const auto find = [&] { return std::ranges::find_if(state_->messages, accepts); };
  if (!state_->changed.wait_for(lock, timeout, [&] { return find() != state_->messages.end(); }))
    return std::nullopt;
  return *find();
}

std::shared_ptr<void> ChatBus::listen(std::function<void(const ChatEvent&)> listener) {
  const std::scoped_lock lock(state_->mutex);
  const auto entry = state_->listeners.insert(state_->listeners.end(), std::move(listener));
  return {state_.get(), [state = state_, entry](void*) {
            const std::scoped_lock leaving(state->mutex);
            state->listeners.erase(entry);
          }};
}

}  // namespace qa::mock
