// A small HTTP/1.1 server on one thread, whose replies can be held, cut and reset at any point.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace boost::asio {
class io_context;
}

namespace qa::mock {

struct HttpRequest {
  std::string method;
  std::string target;
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string body;
  // Set when the bytes were no acceptable request: the status and the reason to answer with.
  int refusal = 0;
  std::string reason;
};

struct HttpHead {
  int status = 200;
  std::string content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;
};

// The reply to one request. Use it on the server's thread only, and not after end() or reset().
class Exchange {
 public:
  virtual ~Exchange() = default;

  // With a `length` the body is plain; without, each write() is a chunk.
  virtual void begin(const HttpHead& head, std::size_t length = std::string::npos) = 0;
  virtual void write(std::string_view bytes) = 0;
  // Sends what was written so far. Until the reply ends, `on_hangup` is kept and is called if the
  // client leaves.
  virtual void suspend(std::function<void()> on_hangup) = 0;
  virtual void end() = 0;
  virtual void reset() = 0;

  void send(const HttpHead& head, std::string_view body) {
    begin(head, body.size());
    write(body);
    end();
  }
};

class HttpServer {
 public:
  using Handler = std::function<void(HttpRequest, const std::shared_ptr<Exchange>&)>;
  struct Options {
    int socket = -1;  // Taken over if given.
    std::string address;
    int port = 0;
    std::size_t max_body_bytes = 0;
  };

  // Throws std::system_error if it cannot listen.
  HttpServer(const Options& options, Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  // Clients wait until this is called.
  void start();
  int port() const;
  // "127.0.0.1:PORT"
  std::string authority() const;
  boost::asio::io_context& context();
  // Runs `task` on the server's thread, unless it stops first.
  void post(std::function<void()> task);
  void post_after(std::chrono::milliseconds delay, std::function<void()> task);
  // In effect on return. Refusing also closes idle connections, which a client would reuse.
  void set_accepting(bool accepting);
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace qa::mock
