// A command of the user's that has a say in what the agent does.
#include "qa/scenario.h"
#include "qa/templates.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Task, HookBlocksACallAndTheModelIsTold, .needs = {"shell", "hook", "hook_refusal"}) {
  const std::string guarded = token("guarded");
  const std::string reason = token("reason");
  const auto touch = [](const std::vector<std::string>& files) {
    const std::string prompt = token("prompt");
    auto& model = mock().conversation(prompt, FirstPrompt(prompt));
    for (const std::string& file : files) model.then(target().shell("touch " + file));
    model.then(Say("done"));
    agent().run(prompt);
    return model.tool_results();
  };
  const std::string refusal = FromTemplate(agent(), "hook_refusal", {{"reason", reason}});
  const std::filesystem::path guard = sandbox().write(
      sandbox().home() / "guard.sh", "if grep -q " + guarded + "; then " + refusal + "; fi\n");

  touch({guarded + "-before"});
  agent().load_hook(HookEvent::kBeforeTool, {"/bin/sh", guard});
  const std::vector<std::string> results = touch({guarded + "-after", "harmless"});

  QA_WITNESS("without the hook, the call runs", sandbox().exists(guarded + "-before"), IsTrue());
  QA_WITNESS("with it, the call does not", sandbox().exists(guarded + "-after"), IsFalse());
  QA_WITNESS("the model is told why", results.at(0), HasSubstr(reason));
  QA_WITNESS("a call that it allows runs", sandbox().exists("harmless"), IsTrue());
}

}  // namespace
}  // namespace qa
