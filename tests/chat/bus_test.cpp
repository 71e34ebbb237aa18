#include <thread>

#include <gmock/gmock.h>

#include "qa/mock/chat_bus.h"
#include "support/message_of.h"

namespace qa::mock {
namespace {

using namespace std::chrono_literals;
using namespace testing;

TEST(ChatBusTest, ItsWholeStateCanBeRead) {
  ChatBus bus;
  const int question = bus.post("thread:team/7", "alice", "qestion").id;
  const int answer = bus.post("thread:team/7", "bob", "answer", question).id;
  bus.post("group:team", "bob", "elsewhere");
  bus.edit(question, "alice", "question");
  bus.react(question, "bob", "+");
  bus.react(question, "carol", "-");
  bus.react(question, "carol", "");
  bus.remove(answer, "alice");

  EXPECT_THAT(bus.messages("thread:team/7"),
              ElementsAre(FieldsAre(1, _, "alice", "question", 0, true, false,
                                    ElementsAre(Pair("bob", "+"))),
                          FieldsAre(2, _, "bob", "answer", 1, false, true, IsEmpty())));
  EXPECT_THAT(bus.messages(), SizeIs(3));
  EXPECT_EQ(bus.events().front().message.text, "qestion");
  EXPECT_THAT(bus.events(7), ElementsAre(FieldsAre(ChatEvent::Kind::kDeleted, "alice", _)));
}

TEST(ChatBusTest, RefusesWhatNoChatAllowsAndChangesNothing) {
  ChatBus bus;
  bus.post("dm:alice", "alice", "hi");
  const auto refusal = [](const auto& action) { return test::MessageOf<InputError>(action); };

  EXPECT_THAT(refusal([&] { bus.post("thread:team", "alice", ""); }), HasSubstr("is none of dm:"));
  EXPECT_THAT(refusal([&] { bus.messages("alice"); }), HasSubstr("is none of dm:"));
  EXPECT_THAT(refusal([&] { bus.post("group:team", "a b", ""); }), HasSubstr("is no user"));
  EXPECT_THAT(refusal([&] { bus.post("dm:alice", "bob", ""); }),
              HasSubstr("cannot write in dm:alice"));
  EXPECT_THAT(refusal([&] { bus.post("group:team", "bob", "", 1); }),
              HasSubstr("is not in group:team"));
  EXPECT_THAT(refusal([&] { bus.edit(1, "bob", ""); }), HasSubstr("can't be edited"));
  EXPECT_THAT(refusal([&] { bus.react(2, "bob", "+"); }), HasSubstr("no message 2"));
  EXPECT_THAT(bus.events(), SizeIs(1));
}

TEST(ChatBusTest, WaitsAndListens) {
  ChatBus bus;
  int heard = 0;
  std::shared_ptr<void> listening = bus.listen([&](const ChatEvent&) { ++heard; });
  const auto from_bob = [](const ChatMessage& message) { return message.sender == "bob"; };
  bus.post("channel:news", "alice", "first");
  EXPECT_EQ(bus.wait_for(from_bob, 0ms), std::nullopt);
  listening.reset();

  const std::jthread later([&] { bus.post("channel:news", "bob", "second"); });

  EXPECT_THAT(bus.wait_for(from_bob, 60s), Optional(Field(&ChatMessage::text, "second")));
  EXPECT_EQ(heard, 1);
}

}  // namespace
}  // namespace qa::mock
