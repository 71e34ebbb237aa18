// One conversation writes to another, in a process of its own.
#include "qa/peers.h"

#include <csignal>

#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

class ThreadPeer : public Scenario {
 protected:
  // Each host has had one turn, and the sender has listed its peers.
  void SetUp() override {
    receiver_.then(Say("ready"));
    sender_.then(peers_.list()).then(Say("listed"));
    receiving_ = Connection::Stdio(agent(), "receiver").start();
    sending_ = Connection::Stdio(agent(), "sender").start();
    receiving_->run(receivers_prompt_);
    sending_->run(senders_prompt_);
  }

  void TearDown() override {
    if (sending_) sending_->connection().close();
    if (receiving_) receiving_->connection().close();
  }

  // Returns the result of the sender's last call.
  ActionResult send(const Steps& calls) {
    sender_.then(calls).then(Say("sent"));
    sending_->run("send it");
    return CheckedVector<ActionResult>(agent().results(sender_)).back();
  }

  // Returns while the receiver's model is about to make a call.
  Gate& keep_receiver_busy() {
    Gate& working = mock().gate("working");
    receiver_.then(target().shell("true").after(working));
    receiving_->send("work");
    wait_for_held(working);
    return working;
  }

  Process& receivers_host() { return *receiving_->connection().client().process(); }
  std::vector<std::string> heard() const { return target().prompts(receiver_.last_request()); }

  const Peers peers_{target()};
  const std::string note_ = token("note");
  const std::string receivers_prompt_ = token("receiver");
  const std::string senders_prompt_ = token("sender");
  mock::Conversation& receiver_ = mock().conversation("receiver", FirstPrompt(receivers_prompt_));
  mock::Conversation& sender_ = mock().conversation("sender", FirstPrompt(senders_prompt_));
  std::optional<Thread> receiving_;
  std::optional<Thread> sending_;
};

QA_SCENARIO_F(ThreadPeer, MessageWakesAnIdleOne, .needs = {"peers"}) {
  receiver_.then(Say("read"));
  QA_WITNESS("the other conversation is listed", peers_.listed(sender_), SizeIs(1));

  send({peers_.send(note_)});

  QA_WITNESS_WITHIN("its model gets the message", 20s, heard(), ExactlyOnce(HasSubstr(note_)));
}

QA_SCENARIO_F(ThreadPeer, UrgentMessageJoinsTheTurnAndAPlainOneFollowsIt,
              .needs = {"peers", "shell"}) {
  const std::string urgent = token("urgent");
  const std::string answer = token("answer");
  Gate& working = keep_receiver_busy();
  // A message takes a moment to cross from one process to the other.
  receiver_.then(target().shell("true").delayed(200ms).until(Mentions(urgent)));
  receiver_.then(Say(answer)).then(Say("read"));

  send({peers_.send(note_), peers_.urge(urgent)});
  working.open();

  QA_WITNESS_WITHIN("the urgent one overtakes the plain one", 20s, heard(),
                    InOrder(HasSubstr(urgent), HasSubstr(note_)));
  const CheckedVector<Request> asked = receiver_.requests();
  QA_WITNESS("the turn ended without the plain one", asked.at(asked.size() - 2).mentions(note_),
             IsFalse());
  QA_WITNESS("which came after its answer", asked.back().replies(), Contains(answer));
}

QA_SCENARIO_F(ThreadPeer, FrozenOneGetsTheMessageOnceWhenItThaws, .needs = {"peers"}) {
  const std::string later = token("later");
  receiver_.then(Say("read").repeated());
  receivers_host().signal(SIGSTOP);

  QA_WITNESS("the message is accepted", send({peers_.send(note_)}).failed(), IsFalse());
  receivers_host().signal(SIGCONT);
  QA_WITNESS_WITHIN("it arrives", 20s, heard(), Contains(HasSubstr(note_)));
  send({peers_.send(later)});

  QA_WITNESS_WITHIN("a later one arrives", 20s, heard(), Contains(HasSubstr(later)));
  QA_WITNESS("the first did not come again", heard(), ExactlyOnce(HasSubstr(note_)));
}

QA_SCENARIO_F(ThreadPeer, MessageToAnUnknownOrDeadOneIsAnError, .needs = {"peers"}) {
  receiver_.then(Say("read"));
  const auto refusal = [](const std::string& name) {
    return AllOf(Property(&ActionResult::failed, true),
                 Field(&ActionResult::text, HasSubstr(name)));
  };

  QA_WITNESS("one to a live peer is accepted", send({peers_.send(note_)}).failed(), IsFalse());
  wait_for_requests(receiver_, 2);
  agent().forget(receivers_host());
  receivers_host().signal(SIGKILL);

  QA_WITNESS("one to an unknown name is refused", send({peers_.send_to("nobody", note_)}),
             refusal("nobody"));
  QA_WITNESS("so is one to the dead peer", send({peers_.send(note_)}),
             refusal(peers_.listed(sender_).at(0)));
}

QA_SCENARIO_F(ThreadPeer, AcceptedMessageSurvivesTheReceiversCrash,
              .needs = {"peers", "shell", "thread_resume"}) {
  const std::string urgent = token("urgent");
  Gate& crashing = mock().gate("crashing");
  Gate& working = keep_receiver_busy();
  receiver_.then(target().shell("true").delayed(200ms).until(Mentions(urgent)));
  receiver_.then(Say("never said").after(crashing)).then(Say("back").repeated());

  QA_WITNESS("the message is accepted", send({peers_.send(note_)}).failed(), IsFalse());
  send({peers_.urge(urgent)});  // Once this has arrived, the receiver has taken the first too.
  working.open();
  wait_for_held(crashing);
  agent().forget(receivers_host());
  receivers_host().signal(SIGKILL);
  receiving_ = Connection::Stdio(agent(), "resumed").resume(receiving_->id());
  receiving_->run("go on");

  QA_WITNESS("the resumed conversation has what it had read", heard(), Contains(HasSubstr(urgent)));
  QA_WITNESS_WITHIN("it gets the message that was waiting", 3s, heard(),
                    ExactlyOnce(HasSubstr(note_)));
}

}  // namespace
}  // namespace qa
