// Serves the page, takes its requests to the session, and streams what changes to each open tab.
// The session is used on the server's thread alone.
#pragma once

#include <list>

#include "http/server.h"
#include "ui/attempt_feed.h"
#include "ui/session.h"

namespace qa::ui {

class PageServer {
 public:
  // Listens on loopback. It calls `wake` when advance() is due. Throws std::system_error.
  PageServer(Session& session, int port, std::function<void()> wake);
  PageServer(const PageServer&) = delete;
  PageServer& operator=(const PageServer&) = delete;
  ~PageServer();

  std::string url() const;
  // Runs `first` and advances the session, both on the server's thread, and tells the tabs.
  Awaited advance(const std::function<void()>& first);

 private:
  // Server-sent events: of one attempt, or else of the session's state.
  struct Stream {
    std::shared_ptr<mock::Exchange> exchange;
    std::optional<AttemptFeed> feed;
    std::optional<std::size_t> version;
    std::function<void()> on_hangup;
  };

  void handle(const mock::HttpRequest& request, const std::shared_ptr<mock::Exchange>& exchange);
  void route(const mock::HttpRequest& request, const std::shared_ptr<mock::Exchange>& exchange);
  // False once the stream has ended.
  bool update(Stream& stream);

  Session& session_;
  const std::function<void()> wake_;
  const std::string token_;
  mock::HttpServer server_;
  std::list<Stream> streams_;
};

}  // namespace qa::ui
