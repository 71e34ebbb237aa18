#include "ui/page_server.h"

#include <future>

#include <fmt/core.h>

#include "base/random.h"
#include "ui/admission.h"

namespace qa::ui {

extern const char* const kPageSource;  // CMakeLists.txt makes it.

namespace {

constexpr std::size_t kLargestRequest = std::size_t{4} << 20;
// Well within a pipe's buffer, and more than any chat service takes.
constexpr std::size_t kLargestChatRequest = std::size_t{32} << 10;

mock::HttpHead Head(int status, const char* content_type) {
  return {status,
          content_type,
          {{"Cache-Control", "no-store"},
           {"Content-Security-Policy", "frame-ancestors 'none'"},
           {"Referrer-Policy", "same-origin"},
           {"X-Content-Type-Options", "nosniff"}}};
}

void Answer(mock::Exchange& exchange, int status, const std::string& text) {
  exchange.send(Head(status, "text/plain; charset=utf-8"), text);
}

}  // namespace

PageServer::PageServer(Session& session, int port, std::function<void()> wake)
    : session_(session),
      wake_(std::move(wake)),
      token_(RandomHex(32)),
      server_({.address = "127.0.0.1", .port = port, .max_body_bytes = kLargestRequest},
              std::bind_front(&PageServer::handle, this)) {
  server_.start();
}

PageServer::~PageServer() { server_.stop(); }

std::string PageServer::url() const {
  return fmt::format("http://{}/?token={}", server_.authority(), token_);
}

void PageServer::handle(const mock::HttpRequest& request,
                        const std::shared_ptr<mock::Exchange>& exchange) {
  if (request.refusal != 0) return Answer(*exchange, request.refusal, request.reason);
  if (const std::string why = WhyNotAdmitted(request, server_.port(), token_); !why.empty())
    return Answer(*exchange, 403, why);
  try {
    route(request, exchange);
  } catch (const std::exception& error) {
    Answer(*exchange, 400, error.what());
  }
  wake_();
}

void PageServer::route(const mock::HttpRequest& request,
                       const std::shared_ptr<mock::Exchange>& exchange) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  if (request.method == "POST") {
    if (path == "/chat" && request.body.size() > kLargestChatRequest)
      return Answer(*exchange, 413, "the message is longer than 32 KiB");
    session_.perform(path.substr(1), ParseJson(request.body, "the request"));
    return Answer(*exchange, 200, "");
  }
  if (request.method != "GET") return Answer(*exchange, 405, "the method must be GET or POST");
  if (path == "/") return exchange->send(Head(200, "text/html; charset=utf-8"), kPageSource);
  if (path != "/state" && path != "/attempt")
    return Answer(*exchange, 404, "there is no such page");
  Stream stream{exchange};
  if (path == "/attempt") stream.feed.emplace(session_.folder_of(QueryValue(request.target, "id")));
  exchange->begin(Head(200, "text/event-stream"));
  const auto added = streams_.insert(streams_.end(), std::move(stream));
  added->on_hangup = [this, added] { streams_.erase(added); };
  exchange->suspend(added->on_hangup);
}

bool PageServer::update(Stream& stream) {
  mock::Exchange& exchange = *stream.exchange;
  const bool last = stream.feed && !session_.is_running(stream.feed->folder());
  Json news;
  try {
    if (stream.feed) {
      news = last ? stream.feed->ending() : stream.feed->news();
    } else if (std::exchange(stream.version, session_.version()) != session_.version()) {
      news = session_.state();
    }
  } catch (const std::exception& error) {
    news = {{"trouble", error.what()}};
  }
  if (!news.empty()) exchange.write("data: " + Dump(news) + "\n\n");
  if (last) {
    exchange.end();
  } else {
    exchange.suspend(stream.on_hangup);
  }
  return !last;
}

Awaited PageServer::advance(const std::function<void()>& first) {
  const auto task = std::make_shared<std::packaged_task<Awaited()>>([&] {
    first();
    Awaited awaited = session_.advance();
    streams_.remove_if([&](Stream& stream) { return !update(stream); });
    return awaited;
  });
  std::future<Awaited> done = task->get_future();
  server_.post([task] { (*task)(); });
  return done.get();
}

}  // namespace qa::ui
