// A stand-in JSON-RPC server: `wire_server stdio`, `tcp [TOKEN]` or `unix PATH`. The last two speak
// WebSocket, and print a line with their port once they listen.
#include <functional>
#include <iostream>
#include <thread>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "qa/mock/json.h"

namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using qa::Json;
using Protocol = asio::generic::stream_protocol;
using Send = std::function<void(const std::string&)>;

void Answer(const std::string& text, const Send& send) {
  const auto emit = [&](const Json& frame) { send(frame.dump()); };
  Json frame = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!frame.is_object()) return emit({{"method", "unreadable"}, {"params", {{"text", text}}}});
  if (!frame.contains("method")) return emit({{"method", "answered"}, {"params", frame}});
  const Json method = frame["method"];
  const Json params = frame.value("params", Json::object());
  if (method == "count") {
    for (int n = 0; n < params["to"]; ++n) emit({{"method", "tick"}, {"params", {{"n", n}}}});
  }
  if (method == "say" || method == "quit") send(params["text"]);
  if (method == "quit") _exit(3);
  if (method == "ask") emit({{"id", frame["id"]}, {"method", "approve"}});
  if (!frame.contains("id")) return;
  if (method == "fail") return emit({{"id", frame["id"]}, {"error", {{"message", "no way"}}}});
  emit({{"id", frame["id"]}, {"result", frame}});
}

void Serve(Protocol::socket socket, const std::string& token) try {
  beast::flat_buffer buffer;
  beast::http::request<beast::http::empty_body> request;
  beast::http::read(socket, buffer, request);
  if (!token.empty() && request[beast::http::field::authorization] != "Bearer " + token) {
    socket.send(
        asio::buffer(std::string("HTTP/1.1 401 Unauthorized\r\ncontent-length: 0\r\n\r\n")));
    return;
  }
  beast::websocket::stream<Protocol::socket, false> stream(std::move(socket));
  stream.accept(request);
  while (true) {
    buffer.clear();
    stream.read(buffer);
    const std::string text(static_cast<const char*>(buffer.data().data()), buffer.size());
    if (text == "goodbye") return stream.close(beast::websocket::close_code::going_away);
    Answer(text, [&](const std::string& frame) { stream.write(asio::buffer(frame)); });
  }
} catch (const boost::system::system_error& error) {
  std::cerr << (error.code() == beast::websocket::error::closed ? "clean close\n" : "lost\n");
}

template <typename Acceptor>
[[noreturn]] void Listen(Acceptor& acceptor, int port, const std::string& token) {
  std::cout << port << std::endl;
  while (true) std::thread(Serve, Protocol::socket(acceptor.accept()), token).detach();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argv[1];
  const std::string argument = argc > 2 ? argv[2] : "";
  asio::io_context context;
  if (mode == "tcp") {
    asio::ip::tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
    Listen(acceptor, acceptor.local_endpoint().port(), argument);
  }
  if (mode == "unix") {
    asio::local::stream_protocol::acceptor acceptor(context, argument);
    Listen(acceptor, 0, "");
  }
  for (std::string line; std::getline(std::cin, line);) {
    Answer(line, [](const std::string& frame) { std::cout << frame << std::endl; });
  }
}
