// Shows a ChatBus to a gateway as the Telegram Bot API, with long polling, on a thread of its own.
// docs/channel.md lists the methods. Thread-safe. The bus must outlive it.
#pragma once

#include <cstdint>

#include "qa/mock/chat_bus.h"

namespace qa::mock {

struct TelegramOptions {
  std::string token = "1000:stand-in";
  std::function<int()> make_socket;  // As in ProviderOptions.
  // Called on the face's thread for each call of a method, once it has taken effect.
  std::function<void(const std::string& method, const Json& parameters)> on_call;
  int port = 0;  // Default: any free one.
};

class TelegramFace {
 public:
  // Listens at once, on loopback.
  explicit TelegramFace(ChatBus& bus, TelegramOptions options = {});
  TelegramFace(const TelegramFace&) = delete;
  TelegramFace& operator=(const TelegramFace&) = delete;
  ~TelegramFace();

  // In place of https://api.telegram.org.
  std::string url() const;
  // A user's number, which depends on the name alone.
  static std::int64_t UserId(const std::string& name);

  // How many getUpdates calls have come.
  int polls() const;
  // Delivers the update that brought this message once more, whatever the offset, as happens when
  // a confirmation is lost.
  void redeliver(int message_id);
  // Forgets the updates that no offset has confirmed yet.
  void drop_updates();

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace qa::mock
