// Each method that a protocol's own schema lists, called with no parameters. Some would go online
// if the sandbox had the host's network.
#include "qa/json_rpc.h"
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

void Sweep(const std::vector<std::string>& methods, JsonRpc::Envelope envelope) {
  const std::string answer = Scenario::token("answer");
  Scenario::mock().conversation("main").then(Say(answer));
  Connection connection = Connection::Stdio(Scenario::agent());
  Thread thread = connection.start();
  JsonRpc rpc(connection.client(), envelope);
  std::map<int, std::string> sent;
  const auto unanswered = [&] {
    std::map<int, std::string> left = sent;
    for (const Json& frame : connection.client().received()) {
      std::erase_if(left, [&](const auto& call) { return JsonRpc::IsResponse(frame, call.first); });
    }
    return left;
  };

  const auto call_each = [&](const Matcher<std::string>& chosen) {
    for (const std::string& method : methods) {
      if (chosen.Matches(method)) sent[rpc.request(method, Json::object())] = method;
    }
    QA_WITNESS_WITHIN("each is answered or refused", 30s, unanswered(), IsEmpty());
  };

  QA_WITNESS("control: the schema lists methods", methods, Contains("initialize"));
  call_each(Not(EndsWith("logout")));
  QA_WITNESS("a turn works afterwards", thread.run(Scenario::token("prompt")).answer, Eq(answer));
  call_each(EndsWith("logout"));  // Last, since no turn need work after it.
  connection.close();
}

QA_SCENARIO(Thread, EachMethodOfTheAppServerIsAnswered, .needs = {"app_server_schema"},
            .needs_confinement = true) {
  const std::filesystem::path folder = sandbox().make_folder(sandbox().tmp() / "schemas");
  agent().spawn("write_schemas", {{"folder", folder}}).wait();
  const Json schema = ReadJsonFile(folder / "ClientRequest.json");

  const Json methods = EachAt(At(schema, "/oneOf"), "/properties/method/enum/0");

  Sweep(methods, JsonRpc::Envelope::kBare);
}

QA_SCENARIO(Thread, EachMethodOfTheClientProtocolIsAnswered, .needs = {"agent_client_protocol"},
            .needs_confinement = true) {
  const Json schema =
      ReadJsonFile(TextAt(agent().expand(target().spec().driver_options), "/schema"));

  std::vector<std::string> methods;
  for (const auto& [name, type] : At(schema, "/$defs").items()) {
    if (name.ends_with("Request") && TextAt(type, "/x-side") == "agent")
      methods.push_back(TextAt(type, "/x-method"));
  }

  Sweep(methods, JsonRpc::Envelope::kVersioned);
}

}  // namespace
}  // namespace qa
