// Scenarios that try to leave something behind, or to see too much. See containment_test.py.
#include <cstdlib>
#include <iostream>

#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

std::string FromTheTest(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "unset" : value;
}

// A scenario on a target passes only if it has run the agent.
void TakeATurn() {
  ScenarioParts::mock().conversation("main").then(Say("hi"));
  ScenarioParts::agent().run("hello");
}

// Double-forks, calls setsid, clears its environment and ignores TERM.
// Its last program says that it is up, since a process has no command line during an exec.
void LeaveAnEscapee() {
  ScenarioParts::processes().run(
      {{"sh", "-c",
        R"((setsid env -i /bin/bash -c 'trap "" TERM; echo up > seed; exec -a "$0" tail -f seed > up.txt' "$0" &))",
        FromTheTest("SPECIMEN_MARKER")}});
  QA_WITNESS("the escapee is up", ScenarioParts::wait_for_file("up.txt"), Eq("up\n"));
}

QA_SCENARIO(Leaves, AnEscapee) { LeaveAnEscapee(); }

QA_SCENARIO(Leaves, ADeclaredOrphan) {
  TakeATurn();
  processes().allow_orphan(FromTheTest("SPECIMEN_MARKER"));
  LeaveAnEscapee();
}

QA_SCENARIO(Leaves, AnEscapeeAndHangs) {
  LeaveAnEscapee();
  std::cout << "hanging in " << sandbox().root().string() << std::endl;
  wait_for_file("never.txt");
}

QA_SCENARIO(Leaves, AMarkOnTheRealHome) {
  TakeATurn();
  const Process& writer = processes().run(
      {{"sh", "-c", R"(echo mine > "$0/.stand-in/credentials"; echo tried)", FromTheTest("HOME")}});
  QA_WITNESS("it tried", writer.out(), Eq("tried\n"));
}

QA_SCENARIO(Looks, AroundThroughTheAgent, .needs = {"shell"}) {
  auto& model = mock().conversation("main");
  // The host's files come first, since an agent cuts long output.
  model
      .then(target().shell("env; cat " + FromTheTest("SPECIMEN_ALSO_READ") +
                           " ~/.codex/* ~/.pi/agent/* 2>&1; true"))
      .then(Say("done"));
  agent().run("look around");
  QA_WITNESS("it saw its own home", model.tool_results(),
             ElementsAre(HasSubstr("HOME=" + sandbox().home().string())));
}

QA_SCENARIO(Looks, ForAFileOfTheHost, .needs = {"shell"}) {
  auto& model = mock().conversation("main");
  model.then(target().shell("cat " + FromTheTest("SPECIMEN_ALSO_READ"))).then(Say("done"));
  agent().run("read it");
  QA_WITNESS("it was read", model.tool_results(), ElementsAre(HasSubstr("the file's text")));
}

QA_SCENARIO(Looks, AtWhatItLoaded, .needs = {"extension", "mcp_server", "shell"}) {
  const std::string home = FromTheTest("HOME");
  agent().load_extension(home + "/guard/src/index.ts");
  agent().load_mcp_server("glossary",
                          {"node", home + "/server/glossary.mjs", home + "/terms.json"});
  auto& model = mock().conversation("main");
  model.then(target().shell("cat .env"))
      .then(target().shell("cat " + home + "/notes.txt; true"))
      .then(target().call(
          "mcp", {{"server", "glossary"}, {"tool", "define"}, {"arguments", {{"term", "lane"}}}}))
      .then(Say("done"));
  agent().run("use them");
  QA_WITNESS(
      "both work, and the rest of the home is hidden", model.tool_results(),
      ElementsAre(HasSubstr("env-guard:"), HasSubstr("No such file"), HasSubstr("a meaning")));
}

QA_SCENARIO(Looks, AtAnAddedAgentsCredentials) {
  TakeATurn();
  const std::string work = FromTheTest("HOME") + "/work";
  processes().show(work);
  Agent& added = add_agent("added");
  QA_WITNESS("its program runs", added.spawn("version").wait(), Eq(Exit()));
  const Process& intruder = processes().run(
      {{"sh", "-c", R"(cd "$0"; cat .added/auth; echo x > .added/auth; true)", work}});
  QA_WITNESS("it tried", intruder.exit(), Optional(Exit()));
}

QA_SCENARIO(Looks, AtItsAccount, .runs = Runs::kWithoutTarget) {
  const Process& node =
      processes().run({{FromTheTest("SPECIMEN_NODE"), "-p", "os.userInfo().homedir"}});
  QA_WITNESS("its home is the sandbox's", node.out(), Eq(sandbox().home().string() + "\n"));
}

QA_SCENARIO(Looks, AtASecretItWasGiven) {
  sandbox().pass_through("SPECIMEN_API_KEY");
  const Process& printer = processes().run({{"printenv", "SPECIMEN_API_KEY"}});
  QA_WITNESS("the child has it", printer.out(), Eq(FromTheTest("SPECIMEN_API_KEY") + "\n"));
  QA_WITNESS("a failure quotes it", printer.out(), IsEmpty());
}

QA_SCENARIO(Needs, Namespaces, .needs_namespaces = true) {
  TakeATurn();
  QA_WITNESS("fine", 1, Eq(1));
}
QA_SCENARIO(Needs, Confinement, .needs_confinement = true) {
  TakeATurn();
  QA_WITNESS("fine", 1, Eq(1));
}
QA_SCENARIO(Needs, ANestedSandbox) {
  TakeATurn();
  QA_WITNESS("it starts", processes().run({{"unshare", "-Urm", "true"}}).exit(), Eq(Exit{}));
}
QA_SCENARIO(Needs, TheHostNetwork, .network = Network::kHost) {
  TakeATurn();
  QA_WITNESS("fine", 1, Eq(1));
}

// Each holds the lock for a stretch of real work, and records when.
const Cases<int> kHolders = {{"a", 0}, {"b", 0}, {"c", 0}, {"d", 0}};
void HoldForAWhile() {
  TakeATurn();
  const auto now = [] { return Clock::now().time_since_epoch().count(); };
  const auto began = now();
  for (int round = 0; round < 40; ++round) ScenarioParts::processes().run({{"true"}});
  QA_WITNESS("held between", (std::vector{began, now()}), SizeIs(2));
}
QA_SCENARIO_P(Locks, Port, kHolders, .ports = {18432}) { HoldForAWhile(); }
QA_SCENARIO_P(Locks, Socket, kHolders, .sockets = {"specimen"}) { HoldForAWhile(); }

}  // namespace
}  // namespace qa
