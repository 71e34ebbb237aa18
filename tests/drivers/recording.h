// Plays what a real agent printed, or exchanged with a client, to a driver.
#pragma once

#include <deque>

#include <gmock/gmock.h>

#include "agent/one_shot.h"
#include "base/files.h"
#include "drivers/drivers.h"
#include "support/scratch.h"

namespace qa::test {

inline constexpr const char* kLinkId = "11111111-2222-4333-8444-555555555555";

inline std::string Recorded(const std::string& name) {
  return ReadTextFile(SourceDir() / "tests/drivers/recorded" / name, 1 << 20);
}

inline std::shared_ptr<EventLog> OneShot(const std::string& driver, std::string_view out,
                                         const Json& options = {}, Exit exit = {},
                                         std::string_view err = "") {
  auto log = std::make_shared<EventLog>(DriverNamed(driver).open({Link::Kind::kOneShot, options}));
  OneShotReader reader(log);
  // In pieces that end anywhere, as a pipe gives them.
  for (std::size_t at = 0; at < out.size(); at += 37) reader.feed(out.substr(at, 37));
  reader.end(exit, err);
  return log;
}

inline StoredTranscripts Stored(const std::string& driver, std::string_view lines) {
  const Scratch store;
  store.write("a/session.jsonl", lines);
  return DriverNamed(driver).read_transcripts(store.path());
}

inline auto IsUse(const std::string& name, bool succeeded) {
  return testing::AllOf(testing::Field(&ToolUse::name, name),
                        testing::Field(&ToolUse::succeeded, succeeded));
}

// Each line of the recording is {"sent": frame} or {"received": frame}. The driver must send the
// same.
class Conversation {
 public:
  Conversation(const std::string& driver, std::string_view recording, const Json& options = {})
      : log(DriverNamed(driver).open(
            {Link::Kind::kConversation, options, "/project", kLinkId, kLinkId})),
        lines_(JsonLines(recording)) {}

  Answer ask(const Order& order) {
    send(log.order(order));
    play_until([&] { return log.answer().has_value(); });
    return log.answer().value_or(Answer{.refusal = "the recording has no answer"});
  }

  TurnReport turn(const std::string& session) {
    std::optional<TurnReport> report;
    play_until([&] { return (report = log.take_turn(session)).has_value(); });
    return report.value_or(TurnReport{.error = "the recording has no end"});
  }

  Json approval(const std::string& session) {
    std::optional<Json> request;
    play_until([&] { return (request = log.take_approval(session)).has_value(); });
    return request.value_or(Json());
  }

  EventLog log;

 private:
  void send(const std::vector<Json>& frames) {
    unsent_.insert(unsent_.end(), frames.begin(), frames.end());
  }

  void play_until(const std::function<bool()>& done) {
    while (!done() && next_ < lines_.size()) {
      const Json& line = lines_[next_++];
      if (line.contains("received")) {
        send(log.receive({Dump(line.at("received")), line.at("received")}));
        continue;
      }
      ASSERT_FALSE(unsent_.empty()) << "the driver did not send " << line;
      EXPECT_EQ(unsent_.front(), line.at("sent"));
      unsent_.pop_front();
    }
  }

  std::vector<Json> lines_;
  std::size_t next_ = 0;
  std::deque<Json> unsent_;
};

// The recordings "<agent>-approval", "-follow-up" and "-fork" hold the same orders for each agent.
inline std::string Begin(Conversation& conversation, const std::string& prompt) {
  conversation.ask({Order::Kind::kHandshake});
  std::string session = conversation.ask({Order::Kind::kStart}).session;
  EXPECT_EQ(conversation.ask({Order::Kind::kSend, session, prompt}).refusal, "");
  return session;
}

inline void ExpectApprovals(Conversation conversation) {
  const std::string session = Begin(conversation, "start");
  for (const Consent consent : {Consent::kAccept, Consent::kDecline}) {
    const Json request = conversation.approval(session);
    EXPECT_THAT(Dump(request),
                testing::HasSubstr(consent == Consent::kAccept ? "accepted" : "declined"));
    conversation.ask({.kind = Order::Kind::kDecide,
                      .session = session,
                      .approval = request,
                      .consent = consent});
  }
  const TurnReport report = conversation.turn(session);
  EXPECT_TRUE(report.completed);
  EXPECT_EQ(report.answer, "done");
  EXPECT_EQ(conversation.log.failed("call_1"), false);
  EXPECT_EQ(conversation.log.failed("call_3"), true);
}

inline void ExpectOneEndForAFollowUp(Conversation conversation) {
  const std::string session = Begin(conversation, "prompt");
  conversation.ask({Order::Kind::kFollowUp, session, "follow-up"});
  EXPECT_THAT(conversation.turn(session).replies, testing::ElementsAre("first", "second"));
  EXPECT_EQ(conversation.log.take_turn(session), std::nullopt);
  EXPECT_THAT(conversation.log.frames_about(session), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(conversation.log.frames_about("another"), testing::IsEmpty());
}

inline void ExpectAForkBesideItsOriginal(Conversation conversation) {
  const std::string original = Begin(conversation, "shared");
  conversation.turn(original);
  const std::string fork = conversation.ask({Order::Kind::kFork, original}).session;
  conversation.ask({Order::Kind::kSend, fork, "aside"});
  EXPECT_THAT(conversation.turn(fork).replies, testing::ElementsAre("fork"));
  conversation.ask({Order::Kind::kSend, original, "go on"});
  EXPECT_THAT(conversation.turn(original).replies, testing::ElementsAre("original"));
  EXPECT_THAT(conversation.ask({Order::Kind::kRead, original}).history.prompts,
              testing::ElementsAre("shared", "go on"));
}

inline void ExpectAnyShapeToBeRead(const std::string& driver) {
  const std::string odd = R"({"type":"session","id":"s"}
{"type":"message","message":7}
{"type":"message_end","message":{"role":"assistant","content":{"text":[]}}}
{"type":"item.completed","item":[1]}
{"type":["turn.completed"]}
{"method":"turn/completed","params":[]}
{"type":"response","id":{}}
[1]
)" + std::string(100000, '[');
  EXPECT_FALSE(OneShot(driver, odd)->report().completed);
  EventLog log(DriverNamed(driver).open({Link::Kind::kConversation}));
  for (const Json& frame : JsonLines(odd)) log.receive({"", frame});
  EXPECT_FALSE(log.report().completed);
  EXPECT_THAT(Stored(driver, "{\"type\": \"of another agent\"}\n").unreadable, testing::SizeIs(1));
}

}  // namespace qa::test
