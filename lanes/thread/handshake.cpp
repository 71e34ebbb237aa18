// Getting connected, in each protocol's own frames.
#include "qa/json_rpc.h"
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

using namespace testing;

const Cases<std::string> kTransports = {{"stdio", "stdio", {"threads"}},
                                        {"websocket", "websocket", {"websocket"}},
                                        {"unix_socket", "unix_socket", {"unix_socket"}}};

QA_SCENARIO_P(Thread, HandshakeComesFirstAndOnlyOnce, kTransports,
              .needs = {"app_server_protocol"}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say(answer));
  constexpr auto kSkip = Connection::Handshake::kSkip;
  std::optional<Server> server;
  if (param() != "stdio") server.emplace(agent(), param());
  Connection connection =
      server ? server->connect("client", kSkip) : Connection::Stdio(agent(), "client", kSkip);
  JsonRpc rpc(connection.client(), JsonRpc::Envelope::kBare);

  const Json early = rpc.try_call("thread/start", Json::object());
  connection.handshake();
  const Json again =
      rpc.try_call("initialize", {{"clientInfo", {{"name", "b"}, {"version", "1"}}}});
  connection.client().send_raw("{\"id\": 1, \"method");

  QA_WITNESS("a request before the handshake is refused", TextAt(early, "/error/message"),
             HasSubstr("Not initialized"));
  QA_WITNESS("a second handshake is refused", TextAt(again, "/error/message"),
             HasSubstr("Already initialized"));
  QA_WITNESS("a turn works after the malformed frame", connection.start().run("start").answer,
             Eq(answer));
}

QA_SCENARIO(Thread, BadCommandsAreRefusedAndTheHostGoesOn, .needs = {"rpc_mode_protocol"}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say(answer));
  Connection connection = Connection::Stdio(agent(), "client", Connection::Handshake::kSkip);
  Client& client = connection.client();

  client.send({{"id", "first"}, {"type", "get_state"}});
  QA_WITNESS("a command needs no handshake", client.next({{"id", "first"}}),
             HasJson({{"success", true}}));
  client.send({{"id", "second"}, {"type", "no_such_command"}});
  const Json refusal = client.next({{"type", "response"}});
  QA_WITNESS("an unknown command is refused", refusal, HasJson({{"success", false}}));
  client.send_raw("{\"id\": \"third\", \"type");
  QA_WITNESS("a malformed line is refused", client.next({{"type", "response"}}),
             HasJson({{"success", false}}));
  QA_WITNESS("a turn works afterwards", connection.start().run("start").answer, Eq(answer));
  QA_WITNESS("the refusal has the command's id", refusal, HasJson({{"id", "second"}}));
}

QA_SCENARIO(Thread, WebSocketAdmitsOnlyItsToken, .needs = {"websocket_token"}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(Say(answer));
  Server server(agent(), "websocket");
  const auto refusal = [&](const std::string& name, const std::string& bearer) {
    Endpoint endpoint = server.endpoint();
    endpoint.token = bearer;
    return Client::Connect(processes(), waiter(), endpoint, {name}).wait_for_close();
  };

  QA_WITNESS("no token is refused", refusal("bare", ""), HasSubstr("HTTP 401"));
  QA_WITNESS("a wrong token is refused", refusal("wrong", token("wrong")), HasSubstr("HTTP 401"));
  QA_WITNESS("the right token gets a turn", server.connect().start().run("start").answer,
             Eq(answer));
}

}  // namespace
}  // namespace qa
