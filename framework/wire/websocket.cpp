#include <atomic>
#include <deque>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/core.h>

#include "wire/transport.h"

namespace qa {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using boost::system::error_code;
// One socket type serves TCP and Unix sockets, so Beast is instantiated once.
using Protocol = asio::generic::stream_protocol;

// After the constructor, only the connection's own thread touches the stream and the queue.
class WebSocketTransport : public Transport {
 public:
  WebSocketTransport(Processes& processes, Endpoint endpoint, std::shared_ptr<FrameLog> log)
      : endpoint_(std::move(endpoint)), log_(std::move(log)) {
    stream_.read_message_max(log_->options().max_frame_bytes);
    stream_.auto_fragment(false);
    if (endpoint_.socket.empty() && processes.is_foreign_port(endpoint_.port)) {
      refused(fmt::format("127.0.0.1:{}", endpoint_.port), asio::error::connection_refused);
    } else if (endpoint_.socket.empty()) {
      connect_tcp(processes.tcp_socket());
    } else if (const int socket = processes.connect_unix(endpoint_.socket); socket >= 0) {
      stream_.next_layer().assign(Protocol(AF_UNIX, 0), socket);
      upgrade("localhost");
    } else {
      refused(endpoint_.socket.string(), {errno, boost::system::system_category()});
    }
    thread_ = std::jthread([this] { context_.run(); });
  }

  ~WebSocketTransport() override { context_.stop(); }

  void send(std::string text) override {
    asio::post(context_, [this, text = std::move(text)]() mutable {
      outbox_.push_back(std::move(text));
      write_next();
    });
  }

  void close() override {
    leaving_ = true;
    log_->close("the scenario closed it");
    asio::post(context_, [this] {
      closing_ = true;
      write_next();
    });
  }

 private:
  void connect_tcp(int socket) {
    stream_.next_layer().assign(Protocol(AF_INET, IPPROTO_TCP), socket);
    stream_.next_layer().set_option(asio::ip::tcp::no_delay(true));
    const asio::ip::tcp::endpoint address(asio::ip::address_v4::loopback(), endpoint_.port);
    stream_.next_layer().async_connect(address, [this](error_code error) {
      const std::string host = fmt::format("127.0.0.1:{}", endpoint_.port);
      error ? refused(host, error) : upgrade(host);
    });
  }

  void refused(const std::string& address, error_code error) {
    drop(fmt::format("cannot connect to {}: {}", address, error.message()));
  }

  void upgrade(const std::string& host) {
    stream_.set_option(websocket::stream_base::decorator([this](websocket::request_type& request) {
      if (endpoint_.token.empty()) return;
      request.set(boost::beast::http::field::authorization, "Bearer " + endpoint_.token);
    }));
    stream_.async_handshake(response_, host, endpoint_.resource, [this](error_code error) {
      if (error == websocket::error::upgrade_declined) {
        return drop(fmt::format("the upgrade was refused with HTTP {}", response_.result_int()));
      }
      if (error) return drop("the upgrade failed: " + error.message());
      can_write_ = true;
      write_next();
      read_next();
    });
  }

  void read_next() {
    stream_.async_read(message_, [this](error_code error, std::size_t size) {
      if (error == websocket::error::message_too_big) log_->reject_long_frame();
      if (error == websocket::error::closed) {
        return drop(fmt::format("the server closed it with code {}", stream_.reason().code));
      }
      if (error) return drop("the connection was lost: " + error.message());
      const bool kept = log_->receive({static_cast<const char*>(message_.data().data()), size});
      if (!kept && !leaving_) return drop("it received too much");
      message_.clear();
      read_next();
    });
  }

  void write_next() {
    if (!can_write_ || (outbox_.empty() && !closing_)) return;
    can_write_ = false;
    if (outbox_.empty())
      return stream_.async_close(websocket::close_code::normal, [](error_code) {});
    stream_.async_write(asio::buffer(outbox_.front()), [this](error_code error, std::size_t) {
      // The reader reports the end, once it has kept what the server sent before it.
      if (error) return;
      outbox_.pop_front();
      can_write_ = true;
      write_next();
    });
  }

  void drop(const std::string& reason) {
    can_write_ = false;
    error_code ignored;
    stream_.next_layer().close(ignored);
    log_->close(reason);
  }

  const Endpoint endpoint_;
  const std::shared_ptr<FrameLog> log_;
  asio::io_context context_;
  asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
  websocket::stream<Protocol::socket, /*deflateSupported=*/false> stream_{context_};
  websocket::response_type response_;
  boost::beast::flat_buffer message_;
  std::deque<std::string> outbox_;
  bool can_write_ = false;
  bool closing_ = false;               // The close frame is due after the outbox.
  std::atomic<bool> leaving_ = false;  // close() was called; frames that still come are ignored.
  std::jthread thread_;                // Last, so that it is joined first.
};

}  // namespace

std::unique_ptr<Transport> OpenWebSocket(Processes& processes, const Endpoint& endpoint,
                                         std::shared_ptr<FrameLog> log) {
  return std::make_unique<WebSocketTransport>(processes, endpoint, std::move(log));
}

}  // namespace qa
