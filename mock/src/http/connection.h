// One client of the HTTP server. All in this header, so that Beast is compiled only once.
#pragma once

#include <optional>
#include <unordered_set>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/core.h>

#include "base/text.h"
#include "http/server.h"

namespace qa::mock {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

class Connection final : public Exchange, public std::enable_shared_from_this<Connection> {
 public:
  struct Shared {
    HttpServer::Handler handler;
    std::size_t max_body_bytes = 0;
    bool accepting = true;
    std::unordered_set<std::shared_ptr<Connection>> open;
  };

  Connection(Socket socket, Shared& shared) : socket_(std::move(socket)), shared_(shared) {}

  void start() {
    ErrorCode ignored;
    socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
    socket_.non_blocking(true, ignored);
    shared_.open.insert(shared_from_this());
    await_request();
    read();
  }

  bool idle() const { return state_ == State::kReading; }

  void close() {
    ErrorCode ignored;
    state_ = State::kClosed;
    on_hangup_ = nullptr;
    socket_.close(ignored);
    shared_.open.erase(shared_from_this());
  }

  void begin(const HttpHead& head, std::size_t length) override {
    http::fields fields;
    chunked_ = length == std::string::npos && version_ >= kHttp11;
    if (length != std::string::npos) {
      fields.set(http::field::content_length, std::to_string(length));
    } else if (chunked_) {
      fields.set(http::field::transfer_encoding, "chunked");
    }
    fields.set(http::field::content_type, head.content_type);
    for (const auto& [name, value] : head.headers) fields.set(name, value);
    if (!keep_alive_) fields.set(http::field::connection, "close");
    append(http::fields::writer(fields, kHttp11, head.status).get());
  }

  void write(std::string_view bytes) override {
    if (bytes.empty() || headers_only_) return;
    if (chunked_) {
      append(http::make_chunk(asio::buffer(bytes)));
    } else {
      output_ += bytes;
    }
  }

  void suspend(std::function<void()> on_hangup) override {
    if (state_ == State::kClosed) return;
    on_hangup_ = std::move(on_hangup);
    flush();
  }

  void end() override {
    if (chunked_ && !headers_only_) append(http::make_chunk_last());
    conclude(State::kEnding);
  }

  void reset() override { conclude(State::kResetting); }

 private:
  // kDraining: the last reply is out, and closing on unread input would reset it away.
  enum class State { kReading, kAnswering, kEnding, kResetting, kDraining, kClosed };
  static constexpr unsigned kHttp11 = 11;
  static constexpr std::size_t kMaxHeaderBytes = 60 << 10;
  static constexpr std::size_t kSmallRead = 2 << 10;
  static constexpr std::size_t kLargeRead = 64 << 10;

  template <typename Buffers>
  void append(const Buffers& buffers) {
    for (const asio::const_buffer buffer : boost::beast::buffers_range_ref(buffers)) {
      output_.append(static_cast<const char*>(buffer.data()), buffer.size());
    }
  }

  // A read is always pending, so a client that leaves is noticed at once.
  void read() {
    socket_.async_read_some(asio::buffer(landing_),
                            [self = shared_from_this()](ErrorCode error, std::size_t size) {
                              self->on_read(error, size);
                            });
  }

  void on_read(ErrorCode error, std::size_t size) {
    if (state_ == State::kClosed) return;
    if (error && state_ == State::kEnding) {
      keep_alive_ = false;
      input_ended_ = true;
      return;
    }
    if (error || input_.size() > shared_.max_body_bytes) return hang_up();
    if (state_ != State::kDraining) input_.append(landing_.data(), size);
    if (size == landing_.size()) landing_.resize(kLargeRead);
    parse();
    if (state_ != State::kClosed) read();
  }

  void hang_up() {
    const auto on_hangup = std::move(on_hangup_);
    close();
    if (on_hangup) on_hangup();
  }

  void await_request() {
    state_ = State::kReading;
    parser_.emplace();
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(shared_.max_body_bytes);
  }

  void parse() {
    if (std::exchange(parsing_, true)) return;
    while (state_ == State::kReading && !input_.empty()) {
      ErrorCode error;
      const bool had_header = parser_->is_header_done();
      input_.erase(0, parser_->put(asio::buffer(input_), error));
      if (error == http::error::need_more) break;
      if (error || parser_->is_done()) {
        dispatch(error);
      } else if (!had_header && parser_->is_header_done() &&
                 boost::beast::iequals(parser_->get()[http::field::expect], "100-continue")) {
        append(http::fields::writer(http::fields(), kHttp11, 100).get());
        flush();
      }
    }
    parsing_ = false;
  }

  void dispatch(ErrorCode error) {
    auto& message = parser_->get();
    HttpRequest request{.target = std::string(message.target()), .body = std::move(message.body())};
    if (error == http::error::body_limit) {
      request.refusal = 413;
      request.reason =
          fmt::format("the body is larger than the limit of {} bytes", shared_.max_body_bytes);
    } else if (error) {
      request.refusal = error == http::error::header_limit ? 431 : 400;
      request.reason = "not a valid HTTP request: " + error.message();
    } else {
      request.method = std::string(message.method_string());
    }
    for (const auto& field : message) {
      request.headers[LowerCase(field.name_string())] = std::string(field.value());
    }
    version_ = message.version();
    keep_alive_ = !error && version_ >= kHttp11 && message.keep_alive();
    headers_only_ = request.method == "HEAD";
    state_ = State::kAnswering;
    shared_.handler(std::move(request), shared_from_this());
  }

  void conclude(State state) {
    if (state_ == State::kClosed) return;
    state_ = state;
    on_hangup_ = nullptr;
    flush();
  }

  // Nearly every reply fits the socket's buffer, so the write is tried at once.
  void flush() {
    if (writing_) return;
    ErrorCode error;
    if (!output_.empty()) output_.erase(0, asio::write(socket_, asio::buffer(output_), error));
    if (error == asio::error::would_block) {
      writing_ = true;
      socket_.async_wait(Socket::wait_write, [self = shared_from_this()](ErrorCode) {
        self->writing_ = false;
        if (self->state_ != State::kClosed) self->flush();
      });
    } else if (error) {
      // The pending read reports it.
      output_.clear();
      if (input_ended_) close();
    } else if (state_ == State::kResetting) {
      socket_.set_option(Socket::linger(true, 0), error);
      close();
    } else if (state_ == State::kEnding) {
      move_on();
    }
  }

  void move_on() {
    if (input_ended_) return close();
    if (keep_alive_ && shared_.accepting) {
      await_request();
      // A request that came early waits in the buffer.
      if (!parsing_ && !input_.empty()) {
        asio::post(socket_.get_executor(), [self = shared_from_this()] { self->parse(); });
      }
      return;
    }
    ErrorCode ignored;
    state_ = State::kDraining;
    socket_.shutdown(Socket::shutdown_send, ignored);
  }

  Socket socket_;
  Shared& shared_;
  State state_ = State::kReading;
  std::vector<char> landing_ = std::vector<char>(kSmallRead);  // Where the pending read puts bytes.
  std::string input_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::string output_;
  std::function<void()> on_hangup_;
  unsigned version_ = kHttp11;
  bool keep_alive_ = true;
  bool headers_only_ = false;
  bool chunked_ = false;
  bool parsing_ = false;
  bool writing_ = false;
  bool input_ended_ = false;
};

}  // namespace qa::mock
