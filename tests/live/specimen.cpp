#include <cstdlib>

#include "qa/live.h"
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

QA_SCENARIO(Taped, WritesTheFile, .needs = {"shell"}) {
  UseCassette(std::getenv("TEST_CASSETTES"));
  if (const char* tools = std::getenv("TEST_TOOLS")) agent().add_flags({"--tools", tools});

  const Turn& turn = agent().run("write " + (sandbox().project() / "out.txt").string());

  QA_WITNESS("the tool ran", sandbox().read("out.txt"), testing::Eq("42\n"));
  QA_WITNESS("the answer came", turn.answer(), testing::Eq("written"));
}

// The server runs in a sandbox of this scenario, but is reached as any other would be.
QA_SCENARIO(Taped, LeavesTheServerRunning, .needs = {"websocket_token"},
            .network = Network::kHost) {
  mock().conversation("main").then(Say("one"));
  Server server(agent(), "websocket");
  setenv("QA_LIVE_SERVER", ("ws://127.0.0.1:" + std::to_string(server.endpoint().port)).c_str(), 1);
  setenv("QA_LIVE_SERVER_TOKEN", server.endpoint().token.c_str(), 1);

  Thread thread = AttachToLiveServer().start();
  thread.run("hi");
  thread.connection().close();

  QA_WITNESS("it still serves", server.connect().resume(thread.id()).read().replies,
             testing::ElementsAre("one"));
}

QA_SCENARIO(Taped, AttachesFromLoopback) { AttachToLiveServer(); }

}  // namespace
}  // namespace qa
