// People talk to the agent in chat. A gateway needs a private /tmp, and must not go online.
#include "qa/gateway.h"
#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;
using mock::ChatMessage;

auto Reply(const std::string& address, const std::string& text) {
  return AllOf(Field("address", &ChatMessage::address, address),
               Field("text", &ChatMessage::text, text));
}

QA_SCENARIO(Channel, DirectMessageGetsOneReply, .needs = {"telegram_gateway"}, .timeout = 8min,
            .needs_namespaces = true) {
  const std::string question = token("question");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main").then(Say(answer));
  Gateway gateway(agent(), {"alice"});

  gateway.chat().post("dm:alice", "alice", question);

  QA_WITNESS_WITHIN("a reply comes", 2min, gateway.replies(), Not(IsEmpty()));
  QA_WITNESS("it stops cleanly", gateway.stop(), Eq(Exit()));
  QA_WITNESS("the model got the message", model.last_request().prompts(),
             Contains(HasSubstr(question)));
  QA_WITNESS("it is the answer, and no other came", gateway.replies(),
             ElementsAre(Reply("dm:alice", answer)));
}

QA_SCENARIO(Channel, GroupMessageNeedsAMention, .needs = {"telegram_gateway"}, .timeout = 8min,
            .needs_namespaces = true) {
  const std::string question = token("question");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main").then(Say("hello")).then(Say(answer));
  Gateway gateway(agent(), {"alice"});

  gateway.chat().post("group:team", "alice", "just chatting");
  // The second exchange leaves time for a late reply to the chatter.
  for (const std::string& text : {token("greeting"), question}) {
    gateway.chat().post("group:team", "alice", "\U0001F44B @qa_bot " + text);
    gateway.next_reply();
  }
  gateway.stop();

  QA_WITNESS("the model was asked once for each mention", model.request_count(), Eq(2));
  QA_WITNESS("about the mention", model.last_request().prompts(), Contains(HasSubstr(question)));
  QA_WITNESS("only the mentions got a reply", gateway.replies(),
             ElementsAre(Reply("group:team", "hello"), Reply("group:team", answer)));
}

QA_SCENARIO(Channel, ReplyStaysInItsThread, .needs = {"telegram_gateway"}, .timeout = 8min,
            .needs_namespaces = true) {
  Gateway gateway(agent(), {"alice"});
  for (const std::string address : {"thread:team/plans", "thread:team/bugs"}) {
    const std::string question = token("question");
    const std::string answer = token("answer");
    mock().conversation(address, FirstPrompt(question)).then(Say(answer));

    gateway.chat().post(address, "alice", "@qa_bot " + question);

    QA_WITNESS("the reply is in the thread", gateway.next_reply(), Reply(address, answer));
  }
  gateway.stop();
  QA_WITNESS("no other came", gateway.replies(), SizeIs(2));
}

QA_SCENARIO(Channel, OnlyAnAllowedSenderIsHeard, .needs = {"telegram_gateway"}, .timeout = 8min,
            .needs_namespaces = true) {
  const std::string unheard = token("unheard");
  const std::string heard = token("heard");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main").then(Say("hello")).then(Say(answer));
  Gateway gateway(agent(), {"alice"});

  gateway.chat().post("dm:stranger", "stranger", unheard);
  // The stranger's chat has a queue of its own, which gets the time of two whole exchanges.
  for (const std::string& text : {token("greeting"), heard}) {
    gateway.chat().post("dm:alice", "alice", text);
    gateway.next_reply();
  }
  gateway.stop();

  QA_WITNESS("the model got the allowed messages only", model.last_request().prompts(),
             AllOf(Contains(HasSubstr(heard)), Each(Not(HasSubstr(unheard)))));
  QA_WITNESS("only their sender got replies", gateway.replies(),
             ElementsAre(Reply("dm:alice", "hello"), Reply("dm:alice", answer)));
}

QA_SCENARIO(Channel, UpdateDeliveredTwiceIsAnsweredOnce, .needs = {"telegram_gateway"},
            .timeout = 8min, .needs_namespaces = true) {
  const std::string later = token("later");
  const std::vector<std::string> answers = {token("first"), token("second")};
  auto& model = mock().conversation("main").then(Say(answers[0])).then(Say(answers[1]));
  Gateway gateway(agent(), {"alice"});
  const ChatMessage message = gateway.chat().post("dm:alice", "alice", token("question"));
  gateway.next_reply();

  gateway.redeliver(message);
  gateway.chat().post("dm:alice", "alice", later);
  gateway.next_reply();
  gateway.stop();

  QA_WITNESS("the next turn is about the later message", model.last_request().prompts(),
             Contains(HasSubstr(later)));
  QA_WITNESS("each message got one reply", gateway.replies(),
             ElementsAre(Reply("dm:alice", answers[0]), Reply("dm:alice", answers[1])));
}

QA_SCENARIO(Channel, HistorySurvivesARestart, .needs = {"telegram_gateway"}, .timeout = 12min,
            .needs_namespaces = true) {
  const std::vector<std::string> questions = {token("before"), token("after")};
  const std::vector<std::string> answers = {token("first"), token("second")};
  auto& model = mock().conversation("main").then(Say(answers[0])).then(Say(answers[1]));
  Gateway gateway(agent(), {"alice"});
  gateway.chat().post("dm:alice", "alice", questions[0]);
  gateway.next_reply();

  gateway.stop();
  gateway.start();
  gateway.chat().post("dm:alice", "alice", questions[1]);

  QA_WITNESS("the new gateway replies", gateway.next_reply(), Reply("dm:alice", answers[1]));
  QA_WITNESS("its model has both messages", model.last_request().prompts(),
             InOrder(HasSubstr(questions[0]), HasSubstr(questions[1])));
  QA_WITNESS("and the earlier answer", model.last_request().replies(), ElementsAre(answers[0]));
}

QA_SCENARIO(Channel, ReadThenWriteCompleteBeforeTheReply,
            .needs = {"telegram_gateway", "read", "write"}, .timeout = 8min,
            .needs_namespaces = true) {
  const std::string secret = token("content");
  const std::string answer = token("answer");
  sandbox().write("in.txt", secret);
  auto& model = mock().conversation("main").then(target().read("in.txt"));
  model.then(Compute([host = target()](const Request& request) {
    return host.write("out.txt", request.tool_results().at(0));
  }));
  model.then(Say(answer));
  Gateway gateway(agent(), {"alice"});

  gateway.chat().post("dm:alice", "alice", "copy the file");
  const ChatMessage reply = gateway.next_reply();

  QA_WITNESS("what was read had been written", sandbox().read("out.txt"), HasSubstr(secret));
  QA_WITNESS("the read and then the write got a result", model.tool_results(),
             ElementsAre(HasSubstr(secret), HasSubstr("out.txt")));
  QA_WITNESS("the first reply is the final one", reply, Reply("dm:alice", answer));
}

}  // namespace
}  // namespace qa
