#include "drivers/recording.h"

namespace qa::test {
namespace {

using namespace testing;

TEST(CodexDriver, ReadsAOneShotTurn) {
  const TurnReport report = OneShot("codex", Recorded("codex-exec.jsonl"))->report();
  EXPECT_TRUE(report.completed);
  EXPECT_THAT(report.session, SizeIs(36));
  EXPECT_THAT(report.replies, ElementsAre("done"));
}

TEST(CodexDriver, PassesOnApprovals) {
  ExpectApprovals({"codex", Recorded("codex-approval.jsonl")});
}
TEST(CodexDriver, EndsATurnWithItsFollowUp) {
  ExpectOneEndForAFollowUp({"codex", Recorded("codex-follow-up.jsonl")});
}
TEST(CodexDriver, KeepsAForkApart) {
  ExpectAForkBesideItsOriginal({"codex", Recorded("codex-fork.jsonl")});
}
TEST(CodexDriver, ReadsOutputOfAnyShape) { ExpectAnyShapeToBeRead("codex"); }

TEST(CodexDriver, AnswersARequestThatItDoesNotKnow) {
  EventLog log(DriverNamed("codex").open({Link::Kind::kConversation}));
  const std::vector<Json> answers = log.receive({"", {{"id", 0}, {"method", "account/refresh"}}});
  ASSERT_THAT(answers, SizeIs(1));
  EXPECT_TRUE(Fits(answers[0], {{"id", 0}, {"error", {{"code", -32601}}}}));
}

TEST(CodexDriver, GivesARefusalInTheAgentsWords) {
  Conversation conversation(
      "codex", R"({"sent":{"id":1000000,"method":"thread/resume","params":{"threadId":"t"}}}
{"received":{"id":1000000,"error":{"code":-32600,"message":"no rollout found"}}})");
  EXPECT_THAT(conversation.ask({Order::Kind::kResume, "t"}).refusal, HasSubstr("no rollout found"));
}

TEST(CodexRollout, AnMcpCallFailsByItsStatusWhateverItsNameAndWords) {
  const StoredTranscripts stored = Stored("codex", Recorded("codex-mcp-rollout.jsonl"));
  ASSERT_THAT(stored.transcripts, SizeIs(1));
  EXPECT_THAT(
      stored.transcripts[0].tools,
      ElementsAre(IsUse("send_email", true), IsUse("refuse", false), IsUse("crash", false)));
}

TEST(CodexRollout, AScriptGivesWayToWhatItCalled) {
  const std::vector<Transcript> stored =
      Stored("codex", R"({"type":"session_meta","payload":{"id":"s"}}
{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"a","name":"exec","input":"..."}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-1","command":["bash","-c","false"],"status":"failed","exit_code":1}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":"exec-2","server":"desk","tool":"ask","status":"completed"}}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"a","output":"Script completed"}}
{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"b","name":"exec","input":"throw 1"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"b","output":"Script failed"}})")
          .transcripts;
  ASSERT_THAT(stored, SizeIs(1));
  EXPECT_THAT(stored[0].tools, ElementsAre(IsUse("exec_command", false),
                                           IsUse("mcp__desk__ask", true), IsUse("exec", false)));
  EXPECT_EQ(stored[0].tools[0].wrapper, "a");
  EXPECT_EQ(stored[0].tools[0].arguments, Json({{"cmd", "false"}}));
}

TEST(CodexRollout, ACallThatLeftNoItemDidNotRun) {
  std::string lines =
      R"({"type":"session_meta","payload":{"id":"child","parent_thread_id":"root"}})";
  int id = 0;
  const auto add = [&](const char* name_space, const char* tool, const char* output,
                       Json item = {}) {
    const std::string call = std::to_string(++id);
    const auto append = [&](const char* type, const Json& payload) {
      lines += "\n" + Dump({{"type", type}, {"payload", payload}});
    };
    append("response_item", {{"type", "function_call"},
                             {"call_id", call},
                             {"namespace", name_space},
                             {"name", tool},
                             {"arguments", R"({"cmd":"x"})"}});
    if (!item.is_null()) {
      item["id"] = call;
      append("event_msg", {{"type", "item_completed"}, {"item", item}});
    }
    append("response_item",
           {{"type", "function_call_output"}, {"call_id", call}, {"output", output}});
  };
  add("", "exec_command", "aborted", {{"status", "completed"}, {"exit_code", 0}});
  add("", "exec_command", "Process exited with code 0\n",
      {{"status", "completed"}, {"exit_code", 1}});
  add("", "exec_command", "Process running with session ID 5");
  add("", "update_plan", "aborted");
  add("", "update_plan", "Plan updated");
  add("collaboration", "spawn_agent", "{}");

  const std::vector<Transcript> transcripts = Stored("codex", lines + "\n{\"torn").transcripts;

  ASSERT_THAT(transcripts, SizeIs(1));
  EXPECT_THAT(transcripts[0].tools,
              ElementsAre(IsUse("exec_command", true), IsUse("exec_command", false),
                          IsUse("exec_command", false), IsUse("update_plan", false),
                          IsUse("update_plan", true), IsUse("spawn_agent", false)));
  EXPECT_EQ(transcripts[0].tools[0].arguments, Json({{"cmd", "x"}}));
  EXPECT_EQ(transcripts[0].parent, "root");
  EXPECT_THAT(transcripts[0].damaged_lines, ElementsAre("{\"torn"));
}

}  // namespace
}  // namespace qa::test
