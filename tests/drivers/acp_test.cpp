#include "drivers/recording.h"
#include "support/message_of.h"

namespace qa::test {
namespace {

using namespace testing;

class AcpDriver : public Test {
 protected:
  Json options(Json more = Json::object()) const {
    more["schema"] = folder_.write("schema.json", R"({"$defs": {
      "PromptResponse": {"x-method": "session/prompt", "type": "object", "required": ["stopReason"]},
      "SessionNotification": {"x-method": "session/update", "required": ["sessionId", "update"]},
      "Error": {"required": ["code", "message"]}}})");
    return more;
  }

  Conversation unrecorded(const Json& more = Json::object()) const {
    return {"acp", "", options(more)};
  }

  static std::vector<Json> receive(Conversation& conversation, Json frame) {
    frame["jsonrpc"] = "2.0";
    return conversation.log.receive({"", frame});
  }

  static TurnReport turn_of(Conversation conversation, const std::vector<std::string>& chunks,
                            Json response) {
    conversation.ask({Order::Kind::kSend, "s", "go"});
    for (const std::string& text : chunks) {
      const Json update = {{"sessionUpdate", "agent_message_chunk"}, {"content", {{"text", text}}}};
      receive(conversation,
              {{"method", "session/update"}, {"params", {{"sessionId", "s"}, {"update", update}}}});
    }
    response["id"] = 1'000'000;
    receive(conversation, response);
    return conversation.turn("s");
  }

  static Json stop(const char* reason) { return {{"result", {{"stopReason", reason}}}}; }

 private:
  Scratch folder_;
};

TEST_F(AcpDriver, ChoosesAPermissionByItsKind) {
  Conversation conversation("acp", Recorded("acp-approval.jsonl"),
                            options({{"notice", "^Info: "}}));
  const std::string session = Begin(conversation, "start");
  for (const Consent consent : {Consent::kAccept, Consent::kDecline}) {
    conversation.ask({.kind = Order::Kind::kDecide,
                      .session = session,
                      .approval = conversation.approval(session),
                      .consent = consent});
  }
  const TurnReport report = conversation.turn(session);
  EXPECT_TRUE(report.completed);
  EXPECT_THAT(report.replies, IsEmpty());
  EXPECT_EQ(conversation.log.failed("call_1"), false);
  EXPECT_EQ(conversation.log.failed("call_3"), true);
  EXPECT_EQ(conversation.log.first_breach(), "");
}

TEST_F(AcpDriver, KeepsAForkApartAndIgnoresItsReplay) {
  Conversation conversation("acp", Recorded("acp-fork.jsonl"), options());
  const std::string original = Begin(conversation, "shared");
  conversation.turn(original);
  const std::string fork = conversation.ask({Order::Kind::kFork, original}).session;
  conversation.ask({Order::Kind::kSend, fork, "aside"});
  EXPECT_THAT(conversation.turn(fork).replies, ElementsAre(StartsWith("fork")));
  conversation.ask({Order::Kind::kSend, original, "go on"});
  EXPECT_THAT(conversation.turn(original).replies, ElementsAre(StartsWith("original")));
}

TEST_F(AcpDriver, TakesAFailureFromTheExitCodeThatTheTargetPointsAt) {
  for (const bool pointed : {false, true}) {
    Conversation conversation(
        "acp", Recorded("acp-exit-code.jsonl"),
        options(pointed ? Json{{"exit_code", "/rawOutput/metadata/exit"}} : Json::object()));
    EXPECT_EQ(conversation.turn(Begin(conversation, "prompt")).answer, "done");
    EXPECT_EQ(conversation.log.failed("call_2"), false);
    EXPECT_EQ(conversation.log.failed("call_4"), pointed);
  }
}

TEST_F(AcpDriver, ACancelledTurnDoesNotComplete) {
  Conversation conversation("acp", Recorded("acp-interrupt.jsonl"), options());
  const std::string session = Begin(conversation, "prompt");
  EXPECT_TRUE(conversation.log.busy(session));
  conversation.ask({Order::Kind::kInterrupt, session});
  EXPECT_EQ(conversation.turn(session).error, "cancelled");
  EXPECT_FALSE(conversation.log.busy(session));
}

TEST_F(AcpDriver, CancellingAnswersTheOpenQuestion) {
  Conversation conversation = unrecorded();
  receive(conversation,
          {{"id", 0}, {"method", "session/request_permission"}, {"params", {{"sessionId", "s"}}}});
  const std::vector<Json> sent = conversation.log.order({Order::Kind::kInterrupt, "s"});
  ASSERT_THAT(sent, SizeIs(2));
  EXPECT_EQ(At(sent[1], "/result/outcome/outcome"), "cancelled");
}

TEST_F(AcpDriver, OnlyTheEndOfATurnIsASuccess) {
  EXPECT_EQ(turn_of(unrecorded(), {"do", "ne"}, stop("end_turn")).answer, "done");
  EXPECT_EQ(turn_of(unrecorded(), {"do"}, stop("max_tokens")).error, "max_tokens");
  EXPECT_THAT(turn_of(unrecorded(), {}, {{"error", {{"code", 400}, {"message", "no"}}}}).error,
              HasSubstr("400"));
  const TurnReport marked =
      turn_of(unrecorded({{"error", "^Error: "}}), {"Error: 400"}, stop("end_turn"));
  EXPECT_FALSE(marked.completed);
  EXPECT_EQ(marked.error, "Error: 400");
}

TEST_F(AcpDriver, AnswersARequestThatItDoesNotKnowEvenUnderAnIdOfItsOwn) {
  Conversation conversation = unrecorded();
  conversation.ask({Order::Kind::kSend, "s", "go"});
  const std::vector<Json> answers =
      receive(conversation, {{"id", 1'000'000}, {"method", "fs/read_text_file"}});
  ASSERT_THAT(answers, SizeIs(1));
  EXPECT_EQ(At(answers[0], "/error/code"), -32601);
  EXPECT_TRUE(conversation.log.busy("s"));
  EXPECT_THAT(receive(conversation, {{"method", "_vendor/news"}}), IsEmpty());
  EXPECT_EQ(conversation.log.first_breach(), "");
}

TEST_F(AcpDriver, AFrameThatBreaksTheSchemaIsABreach) {
  const std::vector<std::pair<std::string, std::string>> frames = {
      {R"({"jsonrpc": "2.0", "method": "session/update", "params": {"update": {}}})", "sessionId"},
      {R"({"jsonrpc": "2.0", "id": 1000000, "result": {}})", "stopReason"},
      {R"({"jsonrpc": "2.0", "id": 1000000, "error": {"code": 1}})", "message"},
      {R"({"method": "session/update"})", "JSON-RPC 2.0"},
      {R"("Loading...")", "JSON-RPC 2.0"}};
  for (const auto& [frame, named] : frames) {
    Conversation conversation = unrecorded();
    conversation.ask({Order::Kind::kSend, "s", "go"});
    conversation.log.receive({frame, Json::parse(frame)});
    const std::string breach = conversation.log.first_breach();
    EXPECT_THAT(breach.substr(0, breach.find('\n')), HasSubstr(named)) << frame;
  }
}

TEST_F(AcpDriver, ALoadMustBeOfferedAndMustReplay) {
  const Order load{.kind = Order::Kind::kResume, .session = "s", .stored = {{"hi"}, {"hello"}}};
  EXPECT_THAT(unrecorded().ask(load).misuse, HasSubstr("does not offer session/load"));
  for (const std::string replay : {"hi hello", "hi"}) {
    Conversation conversation = unrecorded();
    conversation.log.order({Order::Kind::kHandshake});
    receive(conversation,
            {{"id", 1'000'000}, {"result", {{"agentCapabilities", {{"loadSession", true}}}}}});
    conversation.log.order(load);
    receive(conversation,
            {{"method", "session/update"},
             {"params", {{"sessionId", "s"}, {"update", {{"content", {{"text", replay}}}}}}}});
    receive(conversation, {{"id", 1'000'001}, {"result", Json::object()}});
    EXPECT_THAT(conversation.log.first_breach(),
                Conditional(replay == "hi", HasSubstr("missing: hello"), IsEmpty()));
  }
}

TEST_F(AcpDriver, RefusesWhatCannotBeDone) {
  Conversation conversation = unrecorded();
  conversation.ask({Order::Kind::kSend, "s", "go"});
  EXPECT_THAT(conversation.ask({Order::Kind::kSend, "s", "more"}).misuse,
              HasSubstr("during a turn"));
  EXPECT_THAT(conversation.ask({Order::Kind::kDecide, "s"}).refusal, HasSubstr("reject_once"));
  const Driver& driver = DriverNamed("acp");
  EXPECT_THROW(driver.features(options({{"notice", "("}})), InputError);
  EXPECT_THROW(driver.features(options({{"notise", "x"}})), InputError);
  const Scratch other;
  EXPECT_THAT(MessageOf<InputError>([&] {
                driver.open({Link::Kind::kConversation, {{"schema", other.write("s.json", "{}")}}});
              }),
              HasSubstr("is no schema of the Agent Client Protocol"));
}

}  // namespace
}  // namespace qa::test
