// The MCP server in server/, on each target that can load one: codex and pi.
#include <gmock/gmock.h>

#include "qa/scenario.h"

namespace {

using namespace qa;
using namespace testing;

class Glossary : public Scenario {
 protected:
  static void load_server(const Json& entries) {
    const std::string file = sandbox().write("glossary.json", entries.dump());
    agent().load_mcp_server("glossary", {"node", PLUGIN_DIR "/server/glossary.mjs", file});
  }

  // Each agent reaches an MCP tool in its own way, which its target file knows.
  static Step define(const std::string& term) {
    return target().mcp("glossary", "define", {{"term", term}});
  }

  static auto has(bool failed, const std::string& text) {
    return AllOf(Property(&ActionResult::failed, failed),
                 Field(&ActionResult::text, HasSubstr(text)));
  }
};

QA_SCENARIO_F(Glossary, DefinitionReachesTheModel, .needs = {"mcp_server"}) {
  const std::string meaning = token("meaning");
  load_server({{"lane", meaning}});
  auto& model = mock().conversation("main");
  model.then(define("lane")).then(define("alley")).then(Say("done"));

  agent().run("what are a lane and an alley?");

  QA_WITNESS("the model got the definition, then the server's refusal", agent().results(model),
             ElementsAre(has(false, meaning), has(true, "no entry for alley")));
}

// The control: the tool comes from the server, not from the agent.
QA_SCENARIO_F(Glossary, WithoutItTheCallFails, .needs = {"mcp_server"}) {
  auto& model = mock().conversation("main");
  model.then(define("lane").unchecked()).then(Say("done"));

  agent().run("what is a lane?");

  QA_WITNESS("the agent has no such tool", agent().results(model),
             ElementsAre(has(true, "define")));
}

}  // namespace
