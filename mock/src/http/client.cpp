#include "http/client.h"

#include <array>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <openssl/http.h>

#include "base/text.h"
#include "qa/mock/provider.h"

namespace qa::mock {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;

struct Posting {
  HttpCall call;
  HttpListener listener;
  HttpAnswer answer;
};

template <typename Stream>
asio::awaitable<void> Converse(Stream& stream, Posting& posting) {
  const HttpCall& call = posting.call;
  const std::string target = call.url.path + (call.url.query.empty() ? "" : "?" + call.url.query);
  constexpr unsigned kHttp11 = 11;
  beast::http::request<beast::http::string_body> request(beast::http::verb::post, target, kHttp11,
                                                         call.body);
  for (const auto& [name, value] : call.headers) request.set(name, value);
  const bool usual_port = call.url.port == (call.url.scheme == "https" ? "443" : "80");
  request.set("host", usual_port ? call.url.host : call.url.host + ":" + call.url.port);
  request.prepare_payload();
  co_await beast::http::async_write(stream, request, asio::use_awaitable);

  beast::flat_buffer buffer;
  beast::http::response_parser<beast::http::string_body> parser;
  parser.body_limit(kMaxRequestBytes);
  buffer.reserve(64 << 10);
  co_await beast::http::async_read_header(stream, buffer, parser, asio::use_awaitable);
  posting.answer.status = static_cast<int>(parser.get().result_int());
  for (const auto& field : parser.get())
    posting.answer.headers[LowerCase(field.name_string())] = std::string(field.value());
  for (std::size_t passed = 0; !parser.is_done(); passed = parser.get().body().size()) {
    co_await beast::http::async_read_some(stream, buffer, parser, asio::use_awaitable);
    posting.listener.on_body(posting.answer, std::string_view(parser.get().body()).substr(passed));
  }
}

asio::awaitable<void> Perform(
    std::shared_ptr<Posting> posting) {  // NOLINT(performance-unnecessary-value-param):
                                         // a coroutine.
  const HttpCall& call = posting->call;
  const auto executor = co_await asio::this_coro::executor;
  std::string host = call.url.host;
  std::erase_if(host, [](char letter) { return letter == '[' || letter == ']'; });
  asio::ip::tcp::resolver resolver(executor);
  const auto addresses = co_await resolver.async_resolve(host, call.url.port, asio::use_awaitable);
  beast::tcp_stream plain(executor);
  plain.expires_after(call.timeout);
  co_await plain.async_connect(addresses, asio::use_awaitable);
  if (call.url.scheme == "http") co_return co_await Converse(plain, *posting);

  asio::ssl::context context(asio::ssl::context::tls_client);
  context.set_default_verify_paths();
  context.set_verify_mode(asio::ssl::verify_peer);
  asio::ssl::stream<beast::tcp_stream&> secure(plain, context);
  secure.set_verify_callback(asio::ssl::host_name_verification(host));
  SSL_set_tlsext_host_name(secure.native_handle(), host.c_str());
  co_await secure.async_handshake(asio::ssl::stream_base::client, asio::use_awaitable);
  co_await Converse(secure, *posting);
}

}  // namespace

std::optional<Url> ParseUrl(const std::string& text) {
  std::array<char*, 5> parts = {};
  if (OSSL_parse_url(text.c_str(), parts.data(), nullptr, &parts[1], &parts[2], nullptr, &parts[3],
                     &parts[4], nullptr) != 1) {
    return std::nullopt;
  }
  Url url = {parts[0], parts[1], parts[2], parts[3], parts[4]};
  for (char* part : parts) OPENSSL_free(part);
  if (url.port == "0") url.port = url.scheme == "https" ? "443" : "80";
  return url;
}

void Post(asio::io_context& io, HttpCall call, HttpListener listener) {
  const auto posting = std::make_shared<Posting>(Posting{std::move(call), std::move(listener)});
  asio::co_spawn(io, Perform(posting), [posting](const std::exception_ptr& thrown) {
    std::string cause;
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const boost::system::system_error& error) {
      cause = error.code().message();
    } catch (const std::exception& error) {
      cause = error.what();
    }
    posting->listener.on_end(posting->answer, cause);
  });
}

}  // namespace qa::mock
