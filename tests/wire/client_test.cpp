#include "qa/client.h"

#include <netinet/in.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "qa/json_rpc.h"
#include "qa/matchers.h"
#include "wire/fixture.h"
#include "wire/listening.h"

namespace qa::test {
namespace {

using namespace testing;

class ServerTest : public WireTest {
 protected:
  Endpoint listen(const std::string& mode, const std::string& token = "") {
    server = &processes.spawn({{Program("wire_server"), mode, mode == "unix" ? "socket" : token}});
    waiter.until({.what = "the port", .ready = [&] { return server->out().ends_with('\n'); }});
    if (mode == "unix") return {.socket = sandbox.project() / "socket"};
    return {.port = std::stoi(server->out()), .token = token};
  }

  Client connect(const Endpoint& endpoint, const std::string& name = "client") {
    return Client::Connect(processes, waiter, endpoint, {name});
  }

  Process* server = nullptr;
};

class AnyTransport : public ServerTest, public WithParamInterface<std::string> {
 protected:
  Client open(const ClientOptions& options = {}) {
    if (GetParam() != "stdio")
      return Client::Connect(processes, waiter, listen(GetParam()), options);
    Client client = Client::Spawn(processes, waiter, {{Program("wire_server"), "stdio"}}, options);
    server = client.process();
    return client;
  }
};

INSTANTIATE_TEST_SUITE_P(Wire, AnyTransport, Values("stdio", "tcp", "unix"),
                         [](const auto& each) { return each.param; });

TEST_P(AnyTransport, SendsTheVersionMemberOnlyWhenAsked) {
  Client client = open();
  EXPECT_EQ(
      JsonRpc(client).call("echo", {{"text", "π\n"}}),
      Json::parse(R"({"jsonrpc": "2.0", "id": 1, "method": "echo", "params": {"text": "π\n"}})"));
  EXPECT_EQ(JsonRpc(client, JsonRpc::Envelope::kBare).call("echo"),
            Json({{"id", 2}, {"method", "echo"}}));
}

TEST_P(AnyTransport, LosesNoFrameBetweenWaitsAndGivesEachToOneWait) {
  Client client = open();
  JsonRpc rpc(client);
  rpc.call("count", {{"to", 500}});
  EXPECT_EQ(rpc.next_notification("tick", {{"n", 499}})["n"], 499);
  for (int n = 0; n < 499; ++n) ASSERT_EQ(rpc.next_notification("tick")["n"], n);
  const auto any = [](const Json&) { return true; };
  EXPECT_FALSE(client.next_within({"more", any, Duration(1)}));
  EXPECT_EQ(At(client.peek({{"method", "tick"}}), "/params/n"), 0);
  EXPECT_THAT(client.received(), SizeIs(501));
  EXPECT_THAT(client.received({{"method", "tick"}}), SizeIs(500));
}

TEST_P(AnyTransport, MatchesResponsesInAnyOrder) {
  Client client = open();
  JsonRpc rpc(client);
  const int first = rpc.request("one");
  const int second = rpc.request("two");
  EXPECT_EQ(TextAt(rpc.response(second), "/result/method"), "two");
  EXPECT_EQ(TextAt(rpc.response(first), "/result/method"), "one");
}

TEST_P(AnyTransport, TellsAServersRequestFromAResponseWithTheSameId) {
  Client client = open();
  JsonRpc rpc(client);
  EXPECT_EQ(rpc.call("ask")["method"], "ask");
  rpc.respond(rpc.next_request("approve"), "yes");
  EXPECT_THAT(rpc.next_notification("answered"), HasJson({{"id", 1}, {"result", "yes"}}));
}

TEST_P(AnyTransport, AnErrorResponseFailsACallButNotATry) {
  Client client = open();
  JsonRpc rpc(client);
  EXPECT_EQ(TextAt(rpc.try_call("fail"), "/error/message"), "no way");
  EXPECT_THAT(Ending([&] { rpc.call("fail"); }),
              AllOf(StartsWith("FAIL: fail failed"), HasSubstr("no way")));
}

TEST_P(AnyTransport, CarriesMalformedFramesBothWays) {
  Client client = open();
  JsonRpc rpc(client);
  client.send_raw("{not json");
  EXPECT_EQ(rpc.next_notification("unreadable")["text"], "{not json");
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  for (const std::string& text : {std::string("banner"), std::string("{} // note"), deep}) {
    rpc.call("say", {{"text", text}});
    EXPECT_THAT(client.received(text), SizeIs(1));
  }
}

TEST_P(AnyTransport, TheEndMakesAWaitHopelessButKeepsTheLastFrame) {
  Client client = open();
  JsonRpc(client).notify("quit", {{"text", R"({"last": true})"}});
  EXPECT_THAT(Ending([&] {
                client.next({{"never", true}});
              }),
              AllOf(StartsWith("FAIL: while waiting for a frame with {\"never\":true}"),
                    HasSubstr(GetParam() == "stdio" ? "exit code 3" : "connection was lost")));
  EXPECT_EQ(client.next({{"last", true}}), Json({{"last", true}}));
}

TEST_P(AnyTransport, AFrozenPeerBlocksNothingAndGetsAllLater) {
  Client client = open();
  JsonRpc rpc(client);
  rpc.call("before");
  server->signal(SIGSTOP);
  for (int i = 0; i < 8; ++i) rpc.notify("bulk", {{"text", std::string(200000, 'x')}});
  const int id = rpc.request("after");
  EXPECT_THAT(Ending([&] { rpc.response(id, Duration(50)); }),
              AllOf(StartsWith("UNTESTED: waited"), HasSubstr("\"before\"")));
  server->signal(SIGCONT);
  EXPECT_EQ(TextAt(rpc.response(id), "/result/method"), "after");
}

TEST_P(AnyTransport, RefusesAFrameOverTheLimit) {
  Client client = open({.max_frame_bytes = 100});
  JsonRpc rpc(client);
  rpc.notify("say", {{"text", std::string(100, 'x')}});
  client.next(std::string(100, 'x'));
  rpc.notify("say", {{"text", std::string(101, 'x')}});
  EXPECT_THAT(client.wait_for_close(), HasSubstr("max_frame_bytes (100)"));
  EXPECT_THROW(client.received(), HarnessError);
}

TEST_P(AnyTransport, RefusesAFloodOverTheLimit) {
  Client client = open({.max_total_bytes = 10000});
  EXPECT_THAT(
      [&] {
        JsonRpc(client).call("count", {{"to", 1000}});
      },
      ThrowsMessage<HarnessError>(HasSubstr("max_total_bytes (10000)")));
}

TEST_P(AnyTransport, RecordsEveryFrameInItsRow) {
  Client client = open({.name = "alice"});
  JsonRpc(client).call("count", {{"to", 1}});
  std::vector<Json> row;
  std::istringstream lines(evidence.read("timeline.jsonl"));
  for (std::string line; std::getline(lines, line);) {
    if (Json::parse(line)["row"] == "client:alice") row.push_back(Json::parse(line));
  }
  EXPECT_THAT(row, ElementsAre(HasJson({{"kind", "sent"}, {"detail", {{"method", "count"}}}}),
                               HasJson({{"kind", "received"}, {"detail", {{"method", "tick"}}}}),
                               HasJson({{"kind", "received"}, {"detail", {{"id", 1}}}})));
}

using WebSocket = ServerTest;

TEST_F(WebSocket, KeepsSeveralClientsApart) {
  const Endpoint endpoint = listen("tcp");
  std::vector<Client> clients;
  clients.reserve(8);
  for (int i = 0; i < 8; ++i) clients.push_back(connect(endpoint, std::to_string(i)));
  for (Client& client : clients) JsonRpc(client).request(client.name());
  for (Client& client : clients) {
    JsonRpc(client).response(1);
    EXPECT_THAT(EachAt(client.received(), "/result/method"), ElementsAre(client.name()));
  }
}

TEST_F(WebSocket, SendsItsTokenAndKeepsItOutOfTheEvidence) {
  Endpoint endpoint = listen("tcp", "right-token");
  Client client = connect(endpoint);
  JsonRpc(client).call("echo", {{"text", "with right-token"}});
  EXPECT_THAT(evidence.read("timeline.jsonl"),
              AllOf(HasSubstr("with [redacted]"), Not(HasSubstr("with right-token"))));
  endpoint.token = "wrong-token";
  EXPECT_EQ(connect(endpoint).wait_for_close(), "the upgrade was refused with HTTP 401");
}

TEST_F(WebSocket, SaysWhyItCannotConnect) {
  EXPECT_THAT(connect({.socket = sandbox.project() / "none"}).wait_for_close(),
              HasSubstr("none: No such file"));
  // Bound but not listening, so the port is ours and refuses.
  const int socket = processes.tcp_socket();
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(socket, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  EXPECT_THAT(connect({.port = ntohs(address.sin_port)}).wait_for_close(), HasSubstr("refused"));
  close(socket);
}

TEST_F(ServerTest, AFixedPortThatAnotherServerHoldsIsRefused) {
  const int port = listen("tcp").port;
  EXPECT_THAT([&] { LeasePort(port, processes); },
              ThrowsMessage<HarnessError>(HasSubstr(std::to_string(port) + " is already in use")));
  server->stop();
  EXPECT_EQ(LeasePort(port, processes).number, port);
}

TEST_F(WebSocket, RefusesABadEndpoint) {
  Endpoint endpoint = listen("unix");
  EXPECT_THROW(connect({}), HarnessError);
  endpoint.token = "a\r\nX-Other: b";
  EXPECT_THROW(connect(endpoint), HarnessError);
}

TEST_F(WebSocket, ClosesCleanlyFromEitherSide) {
  const Endpoint endpoint = listen("unix");
  Client leaving = connect(endpoint);
  JsonRpc(leaving).request("count", {{"to", 3}});
  leaving.close();
  EXPECT_EQ(leaving.why_closed(), "the scenario closed it");
  waiter.until({.what = "the close", .ready = [&] { return !server->err().empty(); }});
  EXPECT_EQ(server->err(), "clean close\n");
  Client dismissed = connect(endpoint);
  dismissed.send_raw("goodbye");
  EXPECT_EQ(dismissed.wait_for_close(), "the server closed it with code 1001");
}

TEST_F(WebSocket, AServerFrozenBeforeTheUpgradeBlocksNothing) {
  const Endpoint endpoint = listen("tcp");
  server->signal(SIGSTOP);
  connect(endpoint).close();
  Client patient = connect(endpoint);
  const int id = JsonRpc(patient).request("echo");
  server->signal(SIGCONT);
  EXPECT_TRUE(JsonRpc(patient).response(id).contains("result"));
}

using Stdio = WireTest;

TEST_F(Stdio, ReadsALastLineWithoutItsEndAfterClose) {
  Client client = Client::Spawn(processes, waiter, {{"sh", "-c", "cat; printf '[2]'"}});
  client.send(Json::array({1}));
  client.close();
  EXPECT_THAT(client.wait_for_close(), HasSubstr("exit code 0"));
  EXPECT_THAT(client.received(), ElementsAre(Json::array({1}), Json::array({2})));
}

}  // namespace
}  // namespace qa::test
