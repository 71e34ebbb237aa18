// The life of an MCP server that the agent starts.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

// "count" answers with $1 and the number of its calls so far, and "crash" ends the server. After
// "stay", the end of its input no longer ends it.
constexpr const char* kCounter = R"sh(
tool() { printf '{"name":"%s","description":"For tests","inputSchema":{"type":"object","properties":{}}}' "$1"; }
while read -r line; do
  [[ $line =~ \"id\":(\"[^\"]*\"|[0-9]+) ]] || continue
  case $line in
    *'"initialize"'*) body='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"tally","version":"1"}}' ;;
    *'"tools/list"'*) body="\"result\":{\"tools\":[$(tool count),$(tool crash),$(tool stay)]}" ;;
    *'"count"'*) body='"result":{"content":[{"type":"text","text":"'$1-$((++calls))'"}]}' ;;
    *'"crash"'*) exit 1 ;;
    *'"stay"'*) stays=1 body='"result":{"content":[{"type":"text","text":"'$1-stays'"}]}' ;;
    *) body='"error":{"code":-32601,"message":"unknown method"}' ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":${BASH_REMATCH[1]},$body}"
done
((!stays)) || exec tail -f /dev/null
)sh";

class RuntimeMcp : public Scenario {
 protected:
  static Step Count() { return target().mcp("tally", "count"); }

  const std::string mark_ = token("call");
  const std::string prompt_ = token("prompt");
  McpServer& server_ = agent().load_mcp_server(
      "tally", {"/bin/bash", sandbox().write(sandbox().home() / "tally.sh", kCounter), mark_});
  mock::Conversation& model_ = mock().conversation("main", FirstPrompt(prompt_));
};

QA_SCENARIO_F(RuntimeMcp, ServerStartsOnceAndEndsWithTheAgent, .needs = {"mcp_server"}) {
  Gate& ending = mock().gate("ending");
  model_.then(Count()).then(Count()).then(Say("done").after(ending));

  Turn& turn = agent().start(prompt_);
  wait_for_held(ending);
  QA_WITNESS("one process served both calls", model_.last_request().mentions(mark_ + "-2"),
             IsTrue());
  QA_WITNESS("it runs during the turn", server_.running(), Eq(1));
  ending.open();
  turn.finish();

  QA_WITNESS("it was started once", server_.starts(), Eq(1));
  QA_WITNESS_WITHIN("it ends with the agent", 10s, server_.running(), Eq(0));
}

// A timer or an unanswered request is enough to keep a real server running in this way.
QA_SCENARIO_F(RuntimeMcp, ServerThatOutlastsItsInputIsStopped, .needs = {"mcp_server"}) {
  model_.then(target().mcp("tally", "stay")).then(Say("done"));

  agent().run(prompt_);

  QA_WITNESS("the server has agreed to stay", model_.last_request().mentions(mark_ + "-stays"),
             IsTrue());
  QA_WITNESS_WITHIN("the agent stops it", 10s, server_.running(), Eq(0));
}

QA_SCENARIO_F(RuntimeMcp, OneServerServesParentAndChild,
              .needs = {"mcp_server", "delegate", "child_mcp"}) {
  const std::string task = token("task");
  auto& child = mock().conversation("child", FirstPrompt(task));
  model_.then(Count()).then(target().delegate(task)).then(Say("done"));
  child.then(Count()).then(target().answer("counted"));

  agent().run(prompt_);

  QA_WITNESS("the parent's call is answered", agent().results(model_).at(0).text,
             HasSubstr(mark_ + "-1"));
  QA_WITNESS("so is the child's", child.tool_results(), Contains(HasSubstr(mark_)));
  QA_WITNESS("the same process served both", child.last_request().mentions(mark_ + "-2"), IsTrue());
}

QA_SCENARIO_F(RuntimeMcp, CrashIsReportedAndTheTurnGoesOn, .needs = {"mcp_server", "shell"}) {
  model_.then(Count()).then(target().mcp("tally", "crash"));
  model_.then(target().shell("touch afterwards")).then(Say("done"));

  agent().run(prompt_);

  QA_WITNESS("only the call that met the crash is reported as failed", agent().results(model_),
             ElementsAre(Property(&ActionResult::failed, false),
                         AllOf(Property(&ActionResult::failed, true),
                               Field(&ActionResult::text, Not(IsEmpty()))),
                         Property(&ActionResult::failed, false)));
  QA_WITNESS("the next tool ran", sandbox().exists("afterwards"), IsTrue());
}

}  // namespace
}  // namespace qa
