// One POST over http or https, on the server's thread and without blocking it.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace boost::asio {
class io_context;
}

namespace qa::mock {

struct Url {
  std::string scheme;
  std::string host;
  std::string port;
  std::string path;
  std::string query;
};
std::optional<Url> ParseUrl(const std::string& text);

struct HttpCall {
  Url url;
  std::map<std::string, std::string> headers;
  std::string body;
  std::chrono::milliseconds timeout;
};

struct HttpAnswer {
  int status = 0;
  std::map<std::string, std::string> headers;  // Names in lower case.
};

struct HttpListener {
  std::function<void(const HttpAnswer&, std::string_view piece)> on_body;
  // `error` says why the answer is missing or cut short.
  std::function<void(const HttpAnswer&, const std::string& error)> on_end;
};

// Certificates are checked against the system's, or those that SSL_CERT_FILE names.
void Post(boost::asio::io_context& io, HttpCall call, HttpListener listener);

}  // namespace qa::mock
