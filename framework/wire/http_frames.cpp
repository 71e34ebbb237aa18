#include "wire/http_frames.h"

#include <optional>
#include <stdexcept>
#include <utility>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace qa {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t kLongestHttpFrame = std::size_t{64} << 20;
constexpr std::uint32_t kMaxHeaderBytes = std::uint32_t{1} << 20;

template <bool kIsRequest>
class HttpFrames {
 public:
  explicit HttpFrames(HttpFrameListener listener) : listener_(std::move(listener)) { restart(); }

  void feed(std::string_view bytes) {
    if (broken_) return;
    try {
      bytes.empty() ? finish_body() : parse_bytes(bytes);
    } catch (const std::length_error& error) {  // Beast's limit for one header field.
      report_error(error.what());
    }
  }

 private:
  void parse_bytes(std::string_view bytes) {
    unread_ += bytes;
    while (!unread_.empty()) {
      const bool had_head = parser_->is_header_done();
      boost::system::error_code error;
      unread_.erase(0, parser_->put(boost::asio::buffer(unread_), error));
      if (error == http::error::need_more) return;
      if (error) return report_error(error.message());
      if (message().body().size() > kLongestHttpFrame)
        return report_error("a body is longer than 64 MiB");
      if (!had_head && parser_->is_header_done()) listener_.on_head(start_line());
      pass_on_body();
      if (parser_->is_done()) restart();
    }
  }

  void finish_body() {
    if (!parser_->is_header_done() || !parser_->need_eof()) return;
    boost::system::error_code error;
    parser_->put_eof(error);
    if (!error) pass_on_body();
  }

  void report_error(const std::string& cause) {
    broken_ = true;
    listener_.on_error(cause);
  }

  auto& message() const { return (*parser_).get(); }

  void restart() {
    parser_ = std::make_unique<http::parser<kIsRequest, http::string_body>>();
    parser_->body_limit(std::uint64_t{kLongestHttpFrame} << 10);
    parser_->header_limit(kMaxHeaderBytes);
    data_.clear();
  }

  std::string start_line() const {
    const auto& head = message();
    if constexpr (kIsRequest) {
      return std::string(head.method_string()) + " " + std::string(head.target());
    } else {
      return std::to_string(head.result_int()) + " " + std::string(head.reason());
    }
  }

  void pass_on_body() {
    std::string& body = message().body();
    if (!message()[http::field::content_type].starts_with("text/event-stream")) {
      if (parser_->is_done() && !body.empty()) listener_.on_frame(body);
      return;
    }
    for (std::size_t end = 0; (end = body.find('\n')) != std::string::npos;
         body.erase(0, end + 1)) {
      std::string_view line(body.data(), end);
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (line.starts_with("data:")) data_ += line.substr(line.starts_with("data: ") ? 6 : 5);
      if (line.empty() && !data_.empty()) listener_.on_frame(std::exchange(data_, {}));
    }
  }

  const HttpFrameListener listener_;
  std::unique_ptr<http::parser<kIsRequest, http::string_body>> parser_;
  std::string unread_;
  std::string data_;  // Of the event that is being read.
  bool broken_ = false;
};

template <bool kIsRequest>
HttpFrameReader ReadHttp(HttpFrameListener listener) {
  return std::bind_front(&HttpFrames<kIsRequest>::feed,
                         std::make_shared<HttpFrames<kIsRequest>>(std::move(listener)));
}

}  // namespace

HttpFrameReader ReadHttpRequests(HttpFrameListener listener) {
  return ReadHttp<true>(std::move(listener));
}

HttpFrameReader ReadHttpResponses(HttpFrameListener listener) {
  return ReadHttp<false>(std::move(listener));
}

}  // namespace qa
