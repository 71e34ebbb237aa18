// The chat bus of qa-mock: its Telegram face for a gateway, and its routes for whoever plays the
// users.
#pragma once

#include <list>

#include "http/server.h"
#include "qa/mock/telegram.h"

namespace qa::mock {

inline constexpr std::string_view kChatPrefix = "/_qa/chat";

class ChatControl {
 public:
  // `server` must be stopped before this object goes, and must outlive it.
  ChatControl(HttpServer& server, TelegramOptions options);

  std::string telegram_url() const { return telegram_.url(); }
  // On the server's thread.
  void handle(const HttpRequest& request, const std::shared_ptr<Exchange>& exchange);

 private:
  struct Watch {
    std::size_t from = 0;
    std::shared_ptr<Exchange> exchange;
  };

  Json state() const;
  Json events(std::size_t from) const;
  void reset();
  void watch(std::size_t from, std::chrono::milliseconds limit,
             const std::shared_ptr<Exchange>& exchange);
  bool answer_if_due(const Watch& watch) const;

  HttpServer& server_;
  ChatBus bus_;
  // A reset hides what came before it. Numbers go on, since a running gateway remembers them.
  std::size_t hidden_events_ = 0;
  std::size_t hidden_messages_ = 0;
  std::list<std::shared_ptr<Watch>> watches_;
  std::shared_ptr<void> listening_;
  TelegramFace telegram_;
};

}  // namespace qa::mock
