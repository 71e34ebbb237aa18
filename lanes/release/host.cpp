// The candidate inside the host.
#include <algorithm>

#include "candidates.h"
#include "qa/matchers.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace testing;

// The member at `pointer` of each command that the host registered from `source`.
std::vector<Json> Registered(const std::string& source, const std::string& pointer) {
  const Connection connection = Connection::Stdio(Scenario::agent());
  connection.client().send({{"id", "list"}, {"type", "get_commands"}});
  const Json response = connection.client().next({{"id", "list"}});
  QA_WITNESS("no extension had an error", EachAt(connection.client().received(), "/type"),
             AllOf(Contains("response"), Not(Contains("extension_error"))));
  std::vector<Json> commands;
  for (const Json& command : At(response, "/data/commands")) {
    if (TextAt(command, "/source") == source) commands.push_back(command);
  }
  return EachAt(commands, pointer);
}

// A skill that a handler adds escapes the user's package filter.
void WitnessSkillsOfTheManifest(std::size_t count) {
  QA_WITNESS("each skill comes from the package's manifest",
             Registered("skill", "/sourceInfo/origin"), AllOf(SizeIs(count), Each(Eq("package"))));
}

QA_SCENARIO(Release, CommandsAreRegistered, .row = "commands-registered",
            .needs = {"package", "rpc_mode_protocol"}) {
  InstallLens();

  QA_WITNESS("the eight commands", Registered("extension", "/name"),
             IsSupersetOf({"lens-allow-edit", "lens-context-toggle", "lens-health", "lens-map",
                           "lens-tdi", "lens-toggle", "lens-tools", "lens-widget-toggle"}));
}

QA_SCENARIO(Release, SkillsComeFromTheManifest, .row = "skills-registered",
            .needs = {"package", "rpc_mode_protocol"}) {
  InstallLens();
  WitnessSkillsOfTheManifest(4);
}

QA_SCENARIO(Release, ControlSkillsComeFromTheManifest, .row = "skills-control",
            .needs = {"package", "rpc_mode_protocol"}) {
  InstallGreeter();
  WitnessSkillsOfTheManifest(1);
}

QA_SCENARIO(Release, GitInstallLoadsTheNamedRef, .row = "git-install",
            .needs = {"git_package", "rpc_mode_protocol"}) {
  const std::filesystem::path origin =
      sandbox().copy_in(InstallGreeter().folder, sandbox().home() / "origin/greeter");
  sandbox().write(sandbox().home() / ".gitconfig",
                  "[user]\nname = QA\nemail = qa@example.invalid\n[url \"" +
                      origin.parent_path().string() +
                      "/\"]\ninsteadOf = https://git.invalid/origin/\n");
  const std::string name = token("tagged");
  const std::string history =
      "git init -q && mv prompts/greet.md prompts/$0.md && git add . && git commit -qm one && git "
      "tag v1 && git rm -qr prompts && git commit -qm two";
  QA_WITNESS(
      "control: the repository has a tag",
      processes().run({.arguments = {"sh", "-c", history, name}, .directory = origin}).exit(),
      Optional(Exit()));
  sandbox().set("npm_config_offline", "true");

  Process& install =
      agent().spawn("install_package", {{"package", "git:git.invalid/origin/greeter@v1"}});

  QA_WITNESS("the host installs it", install.wait(), Eq(Exit()));
  QA_WITNESS("it has the prompt that only the tag holds", Registered("prompt", "/name"),
             Contains(name));
}

void RunTurn() {
  Thread thread = Connection::Stdio(Scenario::agent()).start();
  thread.send("start");
  QA_WITNESS("the turn completed", thread.wait(std::chrono::minutes(2)).completed, IsTrue());
  thread.connection().close();
}

Json Edit(const std::string& file, const std::string& before, const std::string& after) {
  return {{"path", file}, {"edits", {{{"oldText", before}, {"newText", after}}}}};
}

QA_SCENARIO(Release, InsertedDebuggerIsReported, .row = "edit-blocks-debugger",
            .needs = {"package", "threads"}) {
  InstallLens();
  auto& model = mock().conversation("main");
  for (const std::string file : {"control.ts", "inserted.ts"}) {
    sandbox().write(file, kCleanSource);
    const std::string next_line = file == "control.ts" ? "  return name + name;" : "  return name;";
    model.then(Call("read", {{"path", file}}))
        .then(Call("edit", Edit(file, "  return name;", "  debugger;\n" + next_line)));
  }
  model.then(Say("done").repeated());

  RunTurn();

  QA_WITNESS("the edit was made", sandbox().read("inserted.ts"), Eq(kDebuggerOnLineTwo));
  QA_WITNESS("it is reported when the next line changes too", model.tool_results().at(1),
             HasSubstr("ebugger"));
  QA_WITNESS("it is reported when it alone is inserted", model.tool_results().at(3),
             HasSubstr("ebugger"));
}

QA_SCENARIO(Release, PrintModeExitsAfterAnEdit, .row = "print-exits", .needs = {"package"}) {
  InstallLens();
  sandbox().write("greet.ts", kCleanSource);
  auto& model = mock().conversation("main").then(Call("read", {{"path", "greet.ts"}}));
  model.then(Call("edit", Edit("greet.ts", "greet", "hello"))).then(Say("done").repeated());

  const Process& host = agent().start("start").process();
  wait_until("the end of the turn",
             [&] { return host.out().find("\"agent_end\"") != std::string::npos; });

  QA_WITNESS("the edit was made", sandbox().read("greet.ts"), HasSubstr("hello"));
  // QA_TIMEOUT_SCALE must not stretch this until it outlasts a forgotten timer of 30 s.
  const Duration soon = std::chrono::seconds(10);
  const Duration unscaled(soon.count() * soon.count() / Scaled(soon).count());
  QA_WITNESS_WITHIN("the host exits", std::min(soon, 2 * unscaled), host.exit(), Optional(Exit()));
}

QA_SCENARIO(Release, NestedEditNeedsARead, .row = "nested-edit-guard",
            .needs = {"package", "codemode", "threads"}) {
  InstallLens();
  const std::string name = token("name").substr(5);
  const auto nested_edit = [&](const std::string& file) {
    sandbox().write(file, kCleanSource);
    return target().call("script", {{"code", "await tools.edit(" +
                                                 Dump(Edit(file, "greet", "greet" + name)) + ")"}});
  };
  auto& model = mock().conversation("main");
  model.then(nested_edit("unread.ts"))
      .then(Call("read", {{"path", "read.ts"}}))
      .then(nested_edit("read.ts"));
  model.then(Say("done").repeated());

  RunTurn();

  QA_WITNESS("the file that was read is edited", sandbox().read("read.ts"), HasSubstr(name));
  QA_WITNESS("the unread one is not", sandbox().read("unread.ts"), Eq(kCleanSource));
  QA_WITNESS("the model is told why", model.tool_results().at(0), HasSubstr("Edit without read"));
}

}  // namespace
}  // namespace qa
