#include "drivers/recording.h"

namespace qa::test {
namespace {

using namespace testing;

TEST(PiDriver, ReadsAOneShotTurn) {
  const auto log = OneShot("pi", Recorded("pi-print.jsonl"));
  EXPECT_TRUE(log->report().completed);
  EXPECT_THAT(log->report().session, SizeIs(36));
  EXPECT_THAT(log->report().replies, ElementsAre("done"));
  EXPECT_EQ(log->failed("call_1"), false);
  EXPECT_EQ(log->failed("call_2"), std::nullopt);
}

TEST(PiDriver, PassesOnApprovals) { ExpectApprovals({"pi", Recorded("pi-approval.jsonl")}); }
TEST(PiDriver, EndsATurnWithItsFollowUp) {
  ExpectOneEndForAFollowUp({"pi", Recorded("pi-follow-up.jsonl")});
}
TEST(PiDriver, SwitchesBetweenAForkAndItsOriginal) {
  ExpectAForkBesideItsOriginal({"pi", Recorded("pi-fork.jsonl")});
}
TEST(PiDriver, ReadsOutputOfAnyShape) { ExpectAnyShapeToBeRead("pi"); }

TEST(PiDriver, TakesTheEndOfAForksTurnFromItsOptions) {
  const Json options = {{"turn_end", {{"type", "agent_end"}, {"isTerminal", true}}}};
  ExpectOneEndForAFollowUp({"pi", Recorded("oh-my-pi-follow-up.jsonl"), options});
  EXPECT_THROW(DriverNamed("pi").features({{"turn_end", "agent_end"}}), InputError);
}

TEST(PiDriver, AProviderErrorIsNoCompletionAndItsTextNoReply) {
  const TurnReport report =
      OneShot("pi", R"({"type":"message_end","message":{"role":"assistant",)"
                    R"("content":"half","stopReason":"error","errorMessage":"401"}})")
          ->report();
  EXPECT_FALSE(report.completed);
  EXPECT_EQ(report.error, "401");
  EXPECT_THAT(report.replies, IsEmpty());
}

TEST(PiDriver, ASecondConversationDuringATurnIsTheScenariosMistake) {
  Conversation conversation("pi", R"({"sent":{"type":"get_state","id":"get_state-1"}}
{"received":{"type":"response","id":"get_state-1","success":true,"data":{"sessionId":"s"}}}
{"sent":{"type":"get_state","id":"get_state-2"}}
{"received":{"type":"response","id":"get_state-2","success":true,"data":{"isStreaming":true}}})");
  EXPECT_EQ(conversation.ask({Order::Kind::kStart}).session, "s");
  EXPECT_THAT(conversation.ask({Order::Kind::kStart}).misuse,
              HasSubstr("one conversation at a time"));
}

TEST(PiDriver, RefusesASessionThatIsNotStoredOrNotOpened) {
  EXPECT_THAT(Conversation("pi", "").ask({Order::Kind::kResume, "s"}).refusal,
              HasSubstr("no transcript"));
  Conversation conversation("pi",
                            R"({"received":{"type":"response","id":"get_state-1","success":true}}
{"received":{"type":"response","id":"switch_session-2","success":true}}
{"received":{"type":"response","id":"get_state-3","success":true,"data":{"sessionId":"other"}}})");
  EXPECT_THAT(
      conversation.ask({.kind = Order::Kind::kResume, .session = "s", .transcript = "/s"}).refusal,
      HasSubstr("opened other"));
}

TEST(PiSessionFile, AFileWithoutAWholeEntryIsNotForgotten) {
  EXPECT_THAT(Stored("pi", "{\"type\": \"sess").unfinished, SizeIs(1));
  EXPECT_THAT(Stored("pi", "").unfinished, IsEmpty());
}

TEST(PiSessionFile, AWrapperIsNotCountedOnTopOfItsNestedCalls) {
  const std::vector<Transcript> transcripts =
      Stored("pi", R"({"type":"title","title":"A fork puts this first"}
{"type":"session","id":"s"}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"c|fc","name":"codemode"},{"type":"toolCall","id":"d","name":"bash"}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"d","isError":true,"content":[{"text":"exit 1"}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"c|fc","nestedCalls":{"calls":[{"id":"c|fc/1","name":"read","status":"ok"},{"id":"c|fc/2","name":"edit","status":"error"},{"id":"c|fc/3","name":"write","status":"unfinished"}]}}})")
          .transcripts;
  ASSERT_THAT(transcripts, SizeIs(1));
  EXPECT_THAT(transcripts[0].tools, ElementsAre(IsUse("bash", false), IsUse("read", true),
                                                IsUse("edit", false), IsUse("write", false)));
}

}  // namespace
}  // namespace qa::test
