// The pi extension in extension/. codex lacks the capability "extension", so these run on pi alone.
#include <gmock/gmock.h>

#include "qa/scenario.h"

namespace {

using namespace qa;
using namespace testing;

QA_SCENARIO(EnvGuard, KeepsTheEnvFileFromTheModel, .needs = {"extension", "shell"}) {
  const std::string secret = token("secret");
  const std::string notes = token("notes");
  sandbox().write(".env", secret);
  sandbox().write("notes.txt", notes);
  agent().load_extension(PLUGIN_DIR "/extension/env-guard.ts");
  auto& model = mock().conversation("main");
  model.then(target().shell("cat .env")).then(target().shell("cat notes.txt")).then(Say("done"));

  agent().run("read the files");

  QA_WITNESS("the first command was refused, and the second ran", model.tool_results(),
             ElementsAre(HasSubstr("env-guard:"), HasSubstr(notes)));
  QA_WITNESS("the model saw the secret", model.last_request().mentions(secret), IsFalse());
}

// The control: were the file out of reach anyway, the scenario above would prove nothing.
QA_SCENARIO(EnvGuard, WithoutItTheModelReadsTheEnvFile, .needs = {"extension", "shell"}) {
  const std::string secret = token("secret");
  sandbox().write(".env", secret);
  auto& model = mock().conversation("main");
  model.then(target().shell("cat .env")).then(Say("done"));

  agent().run("read the file");

  QA_WITNESS("the model saw the secret", model.last_request().mentions(secret), IsTrue());
}

}  // namespace
