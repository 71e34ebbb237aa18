#include "drivers/recording.h"

namespace qa::test {
namespace {

using namespace testing;

TEST(ClaudeDriver, ReadsAOneShotTurnWithoutItsChildsText) {
  const auto log = OneShot("claude", Recorded("claude-print.jsonl"));
  EXPECT_TRUE(log->report().completed);
  EXPECT_THAT(log->report().session, SizeIs(36));
  EXPECT_THAT(log->report().replies, ElementsAre("done"));
  EXPECT_EQ(log->failed("call_1"), false);
}

TEST(ClaudeDriver, AProvidersErrorIsNoSuccessAndNoReplyThoughItsSubtypeSaysSo) {
  const std::string out = Recorded("claude-error.jsonl");
  const TurnReport report = OneShot("claude", out)->report();
  EXPECT_THAT(out, HasSubstr(R"("subtype":"success")"));
  EXPECT_FALSE(report.completed);
  EXPECT_THAT(report.error, HasSubstr("400"));
  EXPECT_THAT(report.replies, IsEmpty());
}

TEST(ClaudeDriver, PassesOnApprovals) {
  ExpectApprovals({"claude", Recorded("claude-approval.jsonl")});
}
TEST(ClaudeDriver, EndsATurnWithItsFollowUp) {
  ExpectOneEndForAFollowUp({"claude", Recorded("claude-follow-up.jsonl")});
}
TEST(ClaudeDriver, ReadsOutputOfAnyShape) { ExpectAnyShapeToBeRead("claude"); }

TEST(ClaudeDriver, AsksForAHostForEachFurtherConversation) {
  Conversation conversation("claude", "");
  EXPECT_EQ(conversation.ask({Order::Kind::kStart}).session, kLinkId);
  EXPECT_EQ(conversation.ask({Order::Kind::kResume, kLinkId}).host, "");
  EXPECT_EQ(conversation.ask({Order::Kind::kStart}).host, "serve_stdio");
  EXPECT_EQ(conversation.ask({Order::Kind::kResume, "other"}).host, "serve_resume");
  EXPECT_EQ(conversation.ask({Order::Kind::kFork, kLinkId}).host, "serve_fork");
}

TEST(ClaudeDriver, AnswersARequestThatItDoesNotKnow) {
  Conversation conversation("claude", "");
  const std::vector<Json> answers = conversation.log.receive(
      {"", {{"type", "control_request"}, {"request_id", "q"}, {"request", {{"subtype", "new"}}}}});
  ASSERT_THAT(answers, SizeIs(1));
  EXPECT_EQ(Misfit(answers[0], {{"response", {{"request_id", "q"}, {"subtype", "error"}}}}), "");
}

TEST(ClaudeDriver, TheAnswerIsTheResultThatItNames) {
  const char* out = R"({"type":"assistant","message":{"content":[{"type":"text","text":"rest"}]}}
{"type":"result","is_error":false,"result":"start rest"})";
  EXPECT_EQ(OneShot("claude", out)->report().answer, "start rest");
}

TEST(ClaudeDriver, AFollowUpOfNoTurnIsATurnOfItsOwn) {
  Conversation conversation("claude", R"({"received":{"type":"result","is_error":false}})");
  conversation.log.order({Order::Kind::kFollowUp, kLinkId, "later"});
  EXPECT_TRUE(conversation.turn(kLinkId).completed);
}

TEST(ClaudeDriver, ReportsAnotherSessionAndARefusedControlRequest) {
  Conversation conversation("claude", "");
  const Json id = conversation.log.order({Order::Kind::kInterrupt}).at(0).at("request_id");
  conversation.log.receive(
      {"",
       {{"type", "control_response"}, {"response", {{"request_id", id}, {"subtype", "error"}}}}});
  conversation.log.receive({"", {{"type", "system"}, {"session_id", "other"}}});
  EXPECT_THAT(conversation.log.answer().value_or(Answer()).refusal, HasSubstr("request failed"));
  EXPECT_THAT(conversation.log.first_breach(), HasSubstr("opened other"));
  for (const char* driver : {"claude", "codex"})
    EXPECT_THROW(DriverNamed(driver).features({{"any", 1}}), InputError);
}

TEST(ClaudeSessionFile, WhatAResumeAddsAfterAKillIsNoReplyAndNoSuccess) {
  const std::vector<Transcript> stored =
      Stored("claude", Recorded("claude-session.jsonl")).transcripts;
  ASSERT_THAT(stored, SizeIs(1));
  EXPECT_THAT(stored[0].prompts, ElementsAre("prompt", "go on"));
  EXPECT_THAT(stored[0].replies, ElementsAre("answer"));
  EXPECT_THAT(stored[0].successful_results(), IsEmpty());
  EXPECT_EQ(stored[0].completed_turns, 1);
}

TEST(ClaudeSessionFile, AChildHasItsOwnIdAndItsParents) {
  const Scratch store;
  store.write("p/s/subagents/agent-a.jsonl",
              R"({"type":"user","sessionId":"s","agentId":"a","message":{"content":"task"}})");
  EXPECT_THAT(
      DriverNamed("claude").read_transcripts(store.path()).transcripts,
      ElementsAre(AllOf(Field(&Transcript::session, "a"), Field(&Transcript::parent, "s"))));
}

}  // namespace
}  // namespace qa::test
