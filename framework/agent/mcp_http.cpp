// An MCP server that the scenario starts, and that the agent reaches over streamable HTTP.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <fmt/format.h>

#include "agent/mcp_relay.h"
#include "base/pattern.h"
#include "wire/http_frames.h"
#include "wire/listening.h"

namespace qa {
namespace {

using SharedSocket = std::shared_ptr<Descriptor>;

void CarryHttp(const Background& background, const SharedSocket& from, const SharedSocket& to,
               const HttpFrameReader& reader) {
  const int on = 1;
  setsockopt(to->get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  background.read_all(from->get(), [&](std::string_view bytes) {
    reader(bytes);
    return background.write(to->get(), bytes);
  });
  reader({});
  shutdown(to->get(), SHUT_WR);
}

void RelayConnection(const SharedSocket& agent, const SharedSocket& server, McpLog& log,
                     Background& background) {
  const int link = log.note_connection();
  const auto asked = std::make_shared<std::atomic<std::shared_ptr<const std::string>>>();
  const auto record_error = std::bind_front(&McpLog::record_parse_error, &log);
  background.start([=, &log, &background] {
    CarryHttp(background, agent, server,
              ReadHttpRequests(
                  {[&](const std::string& line) { *asked = std::make_shared<std::string>(line); },
                   [&](std::string_view frame) { log.note_sent(link, frame); }, record_error}));
  });
  const auto note_refusal = [&](const std::string& status) {
    const std::shared_ptr<const std::string> request = *asked;
    if (status >= "400" && request && request->starts_with("POST"))
      log.note_obstacle("refused", fmt::format("it answered {} with HTTP {}", *request, status));
  };
  CarryHttp(background, server, agent,
            ReadHttpResponses({note_refusal,
                               [&](std::string_view frame) { log.note_received(link, frame); },
                               record_error}));
}

}  // namespace

LoopbackUrl ReadLoopbackUrl(const std::string& url) {
  static const Pattern kUrl(R"(http://(127\.0\.0\.1|localhost):([1-9]\d{0,4})(/.*)?)");
  const std::optional<Match> parts = kUrl.match(url);
  if (!parts || std::stoi(parts->text(2)) > std::numeric_limits<in_port_t>::max())
    throw InputError("an MCP server's URL must be like http://127.0.0.1:${port}/mcp, and is " +
                     Dump(url));
  return {parts->text(1), std::stoi(parts->text(2)), parts->text(3)};
}

int RelayMcpHttp(const Agent& agent, const UsersProgram& server, int port, McpLog& log,
                 Background& background) {
  Processes& processes = agent.processes();
  const Process& process = processes.spawn(
      {TapMcpServer(agent, server, log, background, StdioCarries::kText), "mcp-" + log.name()});
  try {
    WaitUntilListening(processes, {.port = port}, process);
  } catch (const Halt&) {
    // Its last words may still be on their way.
    std::ignore =
        processes.waiter().briefly({.ready = [&] { return !process.exit() || log.running() == 0; },
                                    .timeout = Duration(2000)});
    throw;
  }

  const auto listener = std::make_shared<Descriptor>(processes.tcp_socket());
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (bind(listener->get(), reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      listen(listener->get(), SOMAXCONN) != 0 ||
      getsockname(listener->get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    ThrowErrno("cannot listen for the agent");
  }
  background.start([listener, port, &processes, &log, &background] {
    while (background.await_readable(listener->get())) {
      const auto from =
          std::make_shared<Descriptor>(accept4(listener->get(), nullptr, nullptr, SOCK_CLOEXEC));
      const auto to = std::make_shared<Descriptor>(ConnectToPort(processes, port));
      if (*from && *to)
        background.start([=, &log, &background] { RelayConnection(from, to, log, background); });
    }
  });
  RecordAllocatedPort(ntohs(address.sin_port));
  return ntohs(address.sin_port);
}

}  // namespace qa
