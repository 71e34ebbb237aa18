#include "mock/served.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "qa/json_pattern.h"

namespace qa::mock {

Descriptor Send(const Provider& provider, const std::string& path, const std::string& body,
                const std::string& method) {
  Descriptor client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval patience = {.tv_sec = 30};
  setsockopt(client.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address = {.sin_family = AF_INET,
                               .sin_port = htons(static_cast<std::uint16_t>(provider.port())),
                               .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      !WriteAll(client.get(), fmt::format("{} {} HTTP/1.0\r\ncontent-length: {}\r\n\r\n{}", method,
                                          path, body.size(), body))) {
    ThrowErrno("asking the provider");
  }
  return client;
}

Answer Served::ask(const std::string& path, const std::string& body, const std::string& method) {
  const Descriptor client = Send(provider_, path, body, method);
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = recv(client.get(), buffer.data(), buffer.size(), 0)) > 0;) {
    text.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return {std::stoi(text.substr(text.find(' '))),
          Json::parse(text.substr(text.find("\r\n\r\n")), nullptr, /*allow_exceptions=*/false)};
}

std::string Served::chat(const std::string& prompt) {
  const Json body =
      ask(kChatPath,
          fmt::format(R"({{"messages": [{{"role": "user", "content": {}}}]}})", Dump(prompt)))
          .body;
  return TextAt(body, body.contains("error") ? "/error/message" : "/choices/0/message/content");
}

Request Served::read(const std::string& path, const std::string& body) {
  const Conversation& conversation =
      provider_
          .conversation(
              body, {"this body", [body](const Request& request) { return request.body == body; }})
          .then(Say("read"));
  ask(path, body);
  EXPECT_EQ(conversation.request_count(), 1) << body;
  return conversation.last_request();
}

std::vector<Blame> Served::blames() const {
  std::vector<Blame> all;
  std::ranges::transform(provider_.violations(), std::back_inserter(all), &Violation::blame);
  return all;
}

}  // namespace qa::mock
