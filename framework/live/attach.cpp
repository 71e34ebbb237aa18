#include "attempt/attempt.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "qa/live.h"
#include "qa/scenario.h"

namespace qa {

Connection AttachToLiveServer(const std::string& name) {
  const Attempt& attempt = Attempt::current();
  if (attempt.assignment().network != Network::kHost) {
    throw InputError("to attach to a server, the scenario needs .network = Network::kHost");
  }
  const std::string url = Variable("QA_LIVE_SERVER");
  if (url.empty()) {
    ScenarioParts::skip("it needs a running server. Run: QA_LIVE_SERVER=ws://127.0.0.1:<port> " +
                        attempt.rerun());
  }
  const std::optional<Match> parts =
      Pattern(R"(ws://(?:127\.0\.0\.1|localhost):(\d{1,5})(/.*)?)").match(url);
  if (!parts) {
    throw InputError("QA_LIVE_SERVER is " + Dump(url) + "; it must be ws://127.0.0.1:PORT");
  }
  const Endpoint endpoint = {.port = std::stoi(parts->text(1)),
                             .resource = parts->has(2) ? parts->text(2) : "/",
                             .token = Variable("QA_LIVE_SERVER_TOKEN")};
  ScenarioParts::observe("the server", url);
  Connection connection =
      Connection::To(ScenarioParts::agent(), endpoint, name, Connection::Handshake::kSkip);
  // That nothing listens there, or that our token is wrong, says nothing about the product.
  try {
    connection.handshake();
  } catch (const Halt& halt) {
    Untested("could not attach to " + url + ": " + halt.finding.cause, Layer::kHarness);
  }
  return connection;
}

}  // namespace qa
