// Each of these would pass if the mock took any request.
#include <gmock/gmock.h>

#include "qa/scenario.h"

namespace qa {
namespace {

class Strictness : public Scenario {
 protected:
  static void run_one_command() {
    mock().conversation("main").then(target().shell("true")).then(Say("done"));

    QA_WITNESS("the answer came", agent().run("go").answer(), testing::Eq("done"));
  }
};

QA_SCENARIO_F(Strictness, SlashInAToolName, .needs = {"extension", "shell"}) {
  agent().load_extension(PLUGIN_DIR "/slashed-name.js");
  run_one_command();
}

QA_SCENARIO_F(Strictness, UnionAtTheTopOfASchema, .needs = {"mcp_server", "shell"}) {
  agent().load_mcp_server("notes", {"node", PLUGIN_DIR "/either-or.mjs"});
  run_one_command();
}

QA_SCENARIO_F(Strictness, DroppedResult, .needs = {"extension", "shell"}) {
  agent().load_extension(PLUGIN_DIR "/dropped-result.js");
  run_one_command();
}

QA_SCENARIO_F(Strictness, DroppedResultUnderAWaiver, .needs = {"extension", "shell"}) {
  mock().waive("chat.call_needs_result");
  agent().load_extension(PLUGIN_DIR "/dropped-result.js");
  run_one_command();
}

}  // namespace
}  // namespace qa
