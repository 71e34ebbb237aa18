// Scenarios that strain the harness itself, for strain_test.py.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

const Cases<std::string> kFloods = {
    {"lines", "yes 'a line of some length, again and again and again and again'"},
    {"one_line", "tr '\\0' x < /dev/zero"}};

QA_SCENARIO_P(Strained, ByAGigabyte, kFloods, .runs = Runs::kWithoutTarget) {
  const Process& flood =
      processes().run({{"sh", "-c", param() + " | head -c 1000000000"}, "flood"});
  QA_WITNESS("it ended", flood.exit(), Optional(Exit()));
}

QA_SCENARIO(Strained, ByAMegabyte, .runs = Runs::kWithoutTarget) {
  QA_WITNESS("it ended", processes().run({{"seq", "200000"}}).exit(), Optional(Exit()));
}

// It is always in the middle of something: a lock, a detached process, turns and their evidence.
QA_SCENARIO(Strained, ByBeingBusy, .sockets = {"strained"}) {
  processes().allow_orphan("strained-orphan");
  processes().run(
      {{"setsid", "--fork", "bash", "-c", "exec -a \"$0\" sleep 600", "strained-orphan"}});
  mock().conversation("main").then(Say("again").repeated());
  for (int turn = 0; turn < 3; ++turn)
    QA_WITNESS("the answer", agent().run("hello").answer(), Eq("again"));
}

}  // namespace
}  // namespace qa
