#include "agent/setup.h"
#include "agent/warm_caches.h"
#include "base/placeholders.h"
#include "drivers/drivers.h"
#include "process/containment.h"
#include "target/description.h"
#include "targets_fixture.h"

namespace qa::test {
namespace {

using namespace testing;
namespace fs = std::filesystem;

TEST_F(Targets, EveryShippedTargetLoadsWithEachCapability) {
  ASSERT_THAT(catalog().names(), IsSupersetOf({"codex", "older-codex", "older-pi", "pi"}));
  for (const std::string& name : catalog().names()) {
    const Target target = catalog().load(name);
    for (const std::string& capability : target.description().capabilities.names()) {
      Sandbox sandbox;
      if (!target.has(capability)) continue;
      EXPECT_NO_THROW(qa::Setup(target.with({capability}), sandbox, "http://model"))
          << name << " " << capability;
    }
  }
}

TEST_F(Targets, EachShippedOnePassesTheChecksThatLoadingItSkips) {
  for (const std::string& name : catalog().names())
    EXPECT_NO_THROW(load(Dump({{"extends", name}}), "copy-of-" + name)) << name;
}

TEST_F(Targets, AForkIsAPatchWithItsOwnBinaryVariablesFlagsAndTools) {
  const Target fork = load(R"({"extends": "codex", "binary": "bin/fork",
      "environment": {"FORK_HOME": "${home}/.fork", "CODEX_HOME": "${home}/.fork"},
      "flags": {"mine": ["--fast", "${target_dir}/x"]},
      "capabilities": {"shell": {"tools": {"shell": {"name": "run"}}}, "delegate": null}})");
  Sandbox sandbox;
  qa::Setup setup(fork, sandbox, "http://model");
  setup.write();

  EXPECT_EQ(fork.binary(), folder / "mine/bin/fork");
  EXPECT_EQ(fork.with({"shell"}).tool_name("shell"), "run");
  EXPECT_FALSE(fork.has("delegate"));
  EXPECT_FALSE(fork.has("steer_child")) << "it includes what the fork dropped";
  EXPECT_THAT(setup.flags(), ElementsAre("--fast", folder / "mine/x"));
  EXPECT_EQ(sandbox.environment().at("FORK_HOME"), sandbox.home() / ".fork");
  EXPECT_THAT(sandbox.read(sandbox.home() / ".fork/config.toml"), HasSubstr("http://model/v1"));
}

TEST_F(Targets, ATeamsFileCanExtendTheShippedOneOfTheSameName) {
  EXPECT_EQ(load(R"({"extends": "pi", "description": "ours"})", "pi").spec().driver, "pi");
}

TEST_F(Targets, AFileSavedOnWindowsOrWithCommentsLoads) {
  EXPECT_TRUE(load("\xEF\xBB\xBF{\r\n// ours\r\n\"extends\": \"pi\"\r\n}\r\n").has("shell"));
}

TEST_F(Targets, AMistakeIsRefusedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {R"({"extends": "pi", "enviroment": {}})", "at the top level: unknown key 'enviroment'"},
      {R"({"extends": "pi", "files": {"config": {"formt": "json"}}})",
       "at /files/config: unknown key 'formt'"},
      {R"({"extends": "pi", "files": {"config": {"format": "ini"}}})", "at /files/config/format"},
      {R"({"extends": "pi", "files": {"extra": {"content": "x"}}})",
       "at /files/extra: \"path\" is missing"},
      {R"({"extends": "pi", "files": {"extra": {"path": "x", "content": {}}}})",
       "at /files/extra: content that is no string needs a \"format\""},
      {R"({"extends": "pi", "commands": {"run": "go"}})",
       "at /commands/run: the value has the wrong type"},
      {R"({"extends": "pi", "environment": {"A": "${hom}"}})",
       "at /environment: unknown placeholder ${hom}"},
      {R"({"extends": "pi", "captures": {"id": "("}})",
       "at /captures/id: /(/ is not a regular expression"},
      {R"({"extends": "pi", "waive": ["no-such-rule"]})", "at /waive: "},
      {R"({"extends": "pi", "probes": ["/api/hello"]})", "at /probes/0"},
      {R"({"extends": "pi", "schema": 2})", "reads only 1; upgrade it"},
      {R"({"extends": "pi", "extends": "codex"})", "given twice"},
      {R"({"extends": ["pi"]})", "at /extends"},
      {R"({"extends": "py"})", "extends an unknown target \"py\""},
      {R"({"extends": "mine"})", "leads in a circle"},
      {R"({"driver": "command", "binary": "x"})", "/commands/run is missing"},
      {"[]", "holds a JSON array"},
      {"", "parse error"},
      {std::string(2 << 20, ' '), "larger than the limit"}};
  for (const auto& [json, cause] : mistakes) EXPECT_THAT(refusal(json), HasSubstr(cause));
}

TEST_F(Targets, AWrongNameOrSearchFolderIsRefused) {
  EXPECT_THAT(MessageOf<InputError>([&] { catalog().load("../pi"); }),
              HasSubstr("is no target name"));
  const CallerVariable path("QA_TARGET_PATH", folder / "absent");
  EXPECT_THAT(MessageOf<InputError>([&] { catalog(); }),
              HasSubstr("absent: QA_TARGET_PATH names it"));
}

TEST_F(Targets, WhatIsMissingComesWithItsCure) {
  const char* json =
      R"({"driver": "command", "binary": "no-such-agent", "install_command": "make agent", "commands": {"run": ["x"]},
      "capabilities": {"gadget": {"requires": ["${target_dir}/gadget"]}}})";
  EXPECT_THAT(load(json, "my-cli").missing(), EndsWith("does not exist. Run: make agent"));
  {
    const CallerVariable binary("QA_MY_CLI_BIN", folder.path());
    EXPECT_THAT(load(json, "my-cli").missing(),
                HasSubstr("is not an executable file. Correct QA_MY_CLI_BIN"));
  }
  const CallerVariable binary("QA_MY_CLI_BIN", "true");
  EXPECT_EQ(load(json, "my-cli").missing(), "");
  EXPECT_THAT(load(json, "my-cli").with({"gadget"}).missing(),
              HasSubstr("gadget, which does not exist"));
}

TEST_F(Targets, AskingForWhatItLacksIsTheScenariosMistake) {
  const Target pi = catalog().load("pi");
  EXPECT_THAT(MessageOf<InputError>([&] { pi.shell("ls"); }),
              HasSubstr("among the scenario's needs"));
  EXPECT_THAT(MessageOf<InputError>([&] { pi.with({"shell"}).call("shell"); }),
              HasSubstr("needs a value for \"command\""));
}

TEST_F(Targets, CapturesAreDistinctAndInOrder) {
  mock::Request request;
  for (const char* id : {"b", "a", "b"})
    request.messages.push_back({.text = Dump({{"agent_id", id}})});
  EXPECT_THAT(catalog().load("codex").with({"delegate"}).captured("child", request),
              ElementsAre("b", "a"));
}

TEST_F(Targets, ConfigIsWrittenAgainOnlyWhenTheScenarioChangesIt) {
  Sandbox sandbox;
  qa::Setup setup(catalog().load("pi"), sandbox, "http://model");
  const fs::path config = sandbox.home() / ".pi/agent/settings.json";
  setup.write();
  sandbox.write(config, "the agent's edit");
  setup.write();
  EXPECT_EQ(sandbox.read(config), "the agent's edit");
  setup.patch_file("config", {{"note", "${home} \"quoted\""}});
  setup.write();
  EXPECT_EQ(Json::parse(sandbox.read(config)).at("note"), "${home} \"quoted\"");
  EXPECT_THAT(MessageOf<InputError>([&] {
                setup.patch_file("config", {"k", "v"});
              }),
              HasSubstr("two pairs of braces"));
  EXPECT_THAT(MessageOf<InputError>([&] { setup.patch_file("confg", {}); }),
              HasSubstr("it has: config, models"));
}

TEST_F(Targets, NothingIsWrittenOutsideTheSandbox) {
  for (const char* part :
       {R"("files": {"x": {"path": "${target_dir}/x"}})", R"("links": {"${target_dir}/x": "y"})"}) {
    Sandbox sandbox;
    qa::Setup setup(load(std::string(R"({"extends": "pi", )") + part + "}"), sandbox,
                    "http://model");
    EXPECT_THROW(setup.write(), HarnessError);
    EXPECT_FALSE(fs::exists(fs::symlink_status(folder / "mine/x")));
  }
}

TEST_F(Targets, CompileCachesReachTheNextSandboxAsCopiesOrLinks) {
  const Scratch store;
  const auto in_a_sandbox = [&](const std::function<void(Sandbox&)>& work) {
    Timeline timeline(folder.path());
    Waiter waiter(timeline, std::chrono::seconds(100));
    Sandbox sandbox;
    Processes processes(sandbox, waiter, {Program("qa-keeper")});
    const Agent agent(catalog().load("pi"), DriverNamed("pi"), sandbox, processes, "http://model");
    SeedCaches(agent, store.path());
    work(sandbox);
    HarvestCaches(agent, store.path());
  };
  in_a_sandbox([](Sandbox& first) {
    first.write(first.tmp() / "jiti/a", "copied");
    first.write(first.tmp() / "node-compile-cache/v/b", "linked");
  });
  in_a_sandbox([](Sandbox& second) {
    EXPECT_EQ(second.read(second.tmp() / "jiti/a"), "copied");
    EXPECT_FALSE(fs::is_symlink(second.tmp() / "jiti/a"));
    EXPECT_EQ(fs::file_size(fs::read_symlink(second.tmp() / "node-compile-cache/v/b")), 6);
  });
}

TEST(Placeholders, ValuesKeepTheirTypeAndAreNeverExpandedAgain) {
  const Json values = {{"n", 2}, {"list", {"a", "b"}}, {"text", "${n}"}};
  EXPECT_EQ(
      Expand(
          Json::parse(
              R"({"k${n}": ["x", "${list}", "${n}", "n=${n}", "${text}", "$${n}", "$HOME ${"]})"),
          values),
      Json::parse(R"({"k2": ["x", "a", "b", 2, "n=2", "${n}", "${n}", "$HOME ${"]})"));
}

TEST(Placeholders, AFilterKeepsTextAsText) {
  EXPECT_EQ(Expand("f(${a|json}) ${a|shell}", {{"a", "it's \"$x\""}}),
            R"(f("it's \"$x\"") 'it'\''s "$x"')");
  EXPECT_THROW(Expand("${a|sh}", {{"a", 1}}), InputError);
}

TEST(Placeholders, AFolderNameStaysText) {
  EXPECT_EQ(Expand(Bind("${dir}/${n} $${dir}", "dir", "/a ${n} $${b}"), {{"n", 1}}),
            "/a ${n} $${b}/1 ${dir}");
}

}  // namespace
}  // namespace qa::test
