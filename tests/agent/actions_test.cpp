#include "target/actions.h"

#include "base/absence.h"
#include "qa/team.h"
#include "script/step.h"
#include "target/description.h"
#include "targets_fixture.h"

namespace qa::test {
namespace {

using namespace testing;

// Plays the agent: answers each call of the step with the next result, and returns the calls.
std::vector<mock::ToolCall> CallsOf(const mock::Step& step, const std::vector<std::string>& tools,
                                    const std::vector<std::string>& results) {
  mock::Request request;
  for (const std::string& tool : tools) request.tools.push_back({tool});
  std::vector<mock::ToolCall> calls;
  std::vector<mock::Talk> talks;
  for (auto reply = Resolve(step, request, talks); reply; reply = Continue(talks, request)) {
    const mock::ToolCall& call = calls.emplace_back(reply->reply.calls.at(0));
    request.messages.push_back({.role = mock::Role::kAssistant, .calls = {call}});
    request.messages.push_back(
        {.role = mock::Role::kTool, .text = results.at(calls.size() - 1), .call_id = call.id});
  }
  return calls;
}

TEST_F(Targets, AnActionTakesTheFirstRouteThatTheRequestOffers) {
  const Target target =
      load(R"j({"extends": "pi", "capabilities": {"mcp_server": {"tools": {"mcp": {"otherwise": [
      {"before": [{"name": "search", "arguments": {"query": "${tool}"}}], "name": "found_${tool}", "arguments": "${arguments}"},
      {"name": "code", "arguments": {"js": "await tools[${tool|json}](${arguments|json})"}}]}}}}})j")
          .with({"mcp_server"});
  const mock::Step step = target.mcp("desk", "send", {{"to", "\"a\" ${b}"}});
  const auto named = [](const char* name) { return Field(&mock::ToolCall::name, name); };

  EXPECT_THAT(CallsOf(step, {"code", "mcp__desk__send"}, {""}),
              ElementsAre(named("mcp__desk__send")));
  const std::vector<mock::ToolCall> searched = CallsOf(step, {"code", "search"}, {"", ""});
  ASSERT_THAT(searched, ElementsAre(named("search"), named("found_send")));
  EXPECT_TRUE(IsPreparation(searched[0].id));
  EXPECT_FALSE(IsPreparation(searched[1].id));
  EXPECT_EQ(CallsOf(step, {"code"}, {""}).at(0).arguments.at("js"),
            R"(await tools["send"]({"to":"\"a\" ${b}"}))");
}

TEST_F(Targets, ATextStaysTextInsideACodeTool) {
  const Target codex = catalog().load("codex").with({"shell", "read", "mcp_server"});
  const auto code_of = [](const mock::Step& step) {
    return CallsOf(step, {"functions__exec"}, {""}).at(0).arguments.get<std::string>();
  };
  EXPECT_THAT(code_of(codex.shell("echo \"`${a}`\"\n\\")),
              HasSubstr(R"(cmd: "echo \"`${a}`\"\n\\",)"));
  EXPECT_THAT(code_of(codex.read("it's")), HasSubstr(R"('cat -- ' + "'it'\\''s'",)"));
  EXPECT_THAT(code_of(codex.mcp("my-desk", "a();b")), HasSubstr("= 'mcp__my_desk__a___b',"));
}

TEST_F(Targets, AToolThatIsHeldBackIsLoadedFirst) {
  const mock::Step step = catalog().load("claude").with({"mcp_server"}).mcp("desk", "ask");
  EXPECT_THAT(CallsOf(step, {"ToolSearch", "mcp__desk__ask"}, {""}), SizeIs(1));
  const std::vector<mock::ToolCall> calls = CallsOf(step, {"ToolSearch"}, {"", ""});
  ASSERT_THAT(calls, SizeIs(2));
  EXPECT_EQ(calls[0].arguments.at("query"), "select:mcp__desk__ask");
  EXPECT_TRUE(IsPreparation(calls[0].id));
  EXPECT_EQ(calls[1].name, "mcp__desk__ask");
}

TEST_F(Targets, ACallIsRepeatedUntilItsTextHasCome) {
  const Target target = load(R"({"extends": "pi", "tools": {"fetch": {
      "before": [{"name": "wait", "until": "from ${who}"}], "name": "get"}}})");
  const auto calls = CallsOf(target.call("fetch", {{"who", "bob"}}), {"wait", "get"},
                             {"from alice", "from bob", ""});
  EXPECT_THAT(
      calls, ElementsAre(Field(&mock::ToolCall::name, "wait"), Field(&mock::ToolCall::name, "wait"),
                         Field(&mock::ToolCall::name, "get")));
}

TEST_F(Targets, APromptThatIsRelayedInASystemEntryKeepsItsPlace) {
  const Target target = load(R"j({"extends": "pi", "relayed": ["said: (\\w+)"]})j");
  EXPECT_THAT(target.prompts({.messages = {{.text = "one", .asides = {"context", "said: two"}},
                                           {.text = "three"}}}),
              ElementsAre("one", "two", "three"));
}

TEST_F(Targets, AMisspeltWordingIsRefused) {
  EXPECT_THAT(refusal(R"({"extends": "pi", "wording": {"limt": "full"}})"), HasSubstr("\"limit\""));
  EXPECT_THROW(catalog().load("codex").says("limt", "any"), InputError);
}

TEST(ReleasedTargetFiles, LoadWithTheirCapabilities) {
  const Catalog catalog({BuildDir()}, DriverFeatures, {SourceDir() / "tests/agent/released"});
  for (const char* name : {"codex", "pi"}) {
    const Target target = catalog.load(name);
    ASSERT_THAT(target.description().file.string(), HasSubstr("/released/"));
    for (const std::string& capability :
         KeysOf(ReadJsonFile(target.description().file)["capabilities"]))
      EXPECT_TRUE(target.has(capability)) << name << " " << capability;
  }
}

TEST_F(Targets, AVersionChoosesAnotherInstall) {
  const Target other = catalog().load("codex-direct@9.9.9");
  EXPECT_THAT(other.binary().string(), HasSubstr("/codex@9.9.9-"));
  EXPECT_THAT(other.missing(), EndsWith("qa-install-agents codex@9.9.9"));
  for (const char* name : {"codex@", "codex@latest", "codex@1.2", "codex@1.2.3/../x"})
    EXPECT_THAT(MessageOf<InputError>([&] { catalog().load(name); }), HasSubstr("exact version"));
  load(R"({"driver": "command", "binary": "sh", "commands": {"run": ["-c"]}})");
  EXPECT_THAT(MessageOf<InputError>([&] { catalog().load("mine@1.2.3"); }),
              HasSubstr("pins no package"));
}

TEST_F(Targets, AnEditIsComputedFromWhatWasRead) {
  const mock::Step edit = catalog().load("codex").with({"edit"}).edit("it's", "teh", "the");
  const auto calls =
      CallsOf(edit, {"exec_command"}, {"Wall time: 0\nOutput:\none\nteh end\nthree\n", ""});
  ASSERT_THAT(calls, SizeIs(2));
  EXPECT_EQ(calls[0].arguments.at("cmd"), R"(cat -- 'it'\''s')");
  EXPECT_THAT(calls[1].arguments.at("cmd").get<std::string>(), HasSubstr("'-teh end\n+the end\n'"));
}

TEST(Hunks, HoldWholeLines) {
  EXPECT_EQ(Hunk("a\nb c\nd e\nf", "c\nd", "X"), "-b c\n-d e\n+b X e\n");
  EXPECT_EQ(Hunk("a\nlast", "ast", ""), "-last\n+l\n");
  EXPECT_EQ(Hunk("a\nb\nc\n", "b\n", ""), "-b\n-c\n+c\n");
  EXPECT_EQ(Hunk("a\n", "absent", "x"), "-absent\n+x\n");
}

TEST_F(Targets, AChildsAnswerMayBeACall) {
  const Target target = catalog().load("oh-my-pi").with({"delegate"});
  const mock::ToolCall call = CallsOf(target.answer("42"), {"yield"}, {""}).at(0);
  mock::Request request;
  request.messages = {{.role = mock::Role::kAssistant, .text = "first"},
                      {.role = mock::Role::kAssistant, .calls = {call, {"bash"}}}};
  EXPECT_THAT(target.replies(request), ElementsAre("first", "42"));
  EXPECT_EQ(catalog().load("pi").answer("42").data().reply.text, "42");
}

TEST_F(Targets, WhatTheUserSaidIsSeenWithoutInjectedContext) {
  const Target target = load(
      R"({"extends": "pi", "injected": ["(?s)<note>.*?</note>"], "wording": {"limit": "too many"}})");
  mock::Request request;
  request.messages = {{.text = "<note>start</note>\n\nfirst"},
                      {.parts = {"<note>\n</note>", "second", "third"}}};
  EXPECT_THAT(target.prompts(request), ElementsAre("first", "second", "third"));
  EXPECT_FALSE(target.says("limit", "a limit"));
  EXPECT_TRUE(target.says("timeout", "any words"));
  EXPECT_FALSE(target.says("timeout", "\n"));
}

class OneRequest : public mock::Conversation {
 public:
  explicit OneRequest(std::vector<mock::Message> messages)
      : request_{.messages = std::move(messages)} {}

  Conversation& then(mock::Step) override { return *this; }
  const std::string& name() const override { return request_.model; }
  CheckedVector<mock::Request> requests() const override { return {request_}; }
  int request_count() const override { return 1; }
  mock::Request last_request() const override { return request_; }
  CheckedVector<std::string> tool_results() const override { return request_.tool_results(); }
  int hangups() const override { return 0; }
  bool finished() const override { return true; }

 private:
  mock::Request request_;
};

TEST_F(Targets, MailIsDecodedInADialectThatNamesNoSender) {
  const Team team(load(R"j({"extends": "pi", "lacks": {"team": null}, "capabilities": {"team": {
      "tools": {"start_member": {"name": "start"}, "list_members": {"name": "list"}},
      "captures": {"mail": "(?s)<mail .*?</mail>", "mail_sender": "from=\"(\\w+)\"", "mail_text": "(?s)>(.*)</mail>"}}}})j")
                      .with({"team"}));
  const OneRequest bob(
      {{.text =
            R"(<mail from="lead">task</mail> <mail from="eve">hi</mail><mail from="eve">hi</mail>)"},
       {.role = mock::Role::kAssistant, .text = R"(<mail from="bob">quoted</mail>)"},
       {.role = mock::Role::kTool, .text = R"(<mail from="lead">bye</mail>)"}});
  EXPECT_THAT(team.inbox(bob, "task"),
              ElementsAre(Mail{"eve", "hi"}, Mail{"eve", "hi"}, Mail{Team::kLead, "bye"}));
}

TEST_F(Targets, ARosterThatWasNeverListedIsAbsent) {
  Absences().clear();
  EXPECT_THAT(Team(catalog().load("codex").with({"team"})).roster(OneRequest({})), IsEmpty());
  EXPECT_THAT(Absences(), ElementsAre(HasSubstr("no list of members")));
}

}  // namespace
}  // namespace qa::test
