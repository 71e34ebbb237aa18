// Two clients of the real codex, which proxy_test.py puts behind a proxy.
#include <cstdlib>

#include "qa/lane.h"
#include "qa/parity.h"
#include "qa/scenario.h"
#include "qa/server.h"

namespace qa {
namespace {

QA_SCENARIO(Proxied, Turn, .needs = {"websocket", "shared_threads"}) {
  Compare([] {
    mock().conversation("main").then(Say("done").with_usage({100, 10}));
    Server server(agent(), "websocket");
    Thread alice = server.connect("alice").start();
    alice.connection().client().peek({{"method", "thread/started"}});
    Connection bob = server.connect("bob");
    bob.loaded();
    alice.run("start");
    bob.loaded();
  });
}

QA_SCENARIO(Proxied, Nothing) {
  Compare([] {});
}

}  // namespace
}  // namespace qa

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const char* file = std::getenv("TEST_ALLOW_LIST")) qa::internal::Lane().allow_list = file;
  return qa::RunAllTests();
}
