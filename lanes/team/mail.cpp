// Mail between the lead and its members.
#include <algorithm>

#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/team.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

// Lost mail would otherwise only make the wait for the turn expire.
void WitnessArrival(const mock::Conversation& reader, const std::string& text) {
  Scenario::wait_for_requests(reader);
  QA_WITNESS_WITHIN("the mail reaches the model of " + reader.name(), 30s,
                    std::ranges::any_of(reader.requests(), Mentions(text)), IsTrue());
}

QA_SCENARIO(Team, MailGoesToMemberAndBackOnce, .needs = {"team", "member_mail"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string ping = token("ping");
  const std::string pong = token("pong");
  const std::string answer = token("answer");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.send("bob", ping));
  lead.then(team.await(pong)).then(team.await(answer)).then(Say("done").repeated());
  bob.then(team.await(ping)).then(team.send(Team::kLead, pong)).then(team.finish(answer));

  Turn& turn = agent().start(prompt);
  WitnessArrival(bob, ping);
  WitnessArrival(lead, pong);
  turn.finish();

  QA_WITNESS("the member got the mail, from the lead", team.received(bob, task),
             ElementsAre(Mail{Team::kLead, ping}));
  QA_WITNESS("the lead got the reply and the answer, from the member", team.received(lead),
             ElementsAre(Mail{"bob", pong}, Mail{"bob", answer}));
}

QA_SCENARIO(Team, MailToABusyMemberStaysInItsConversation,
            .needs = {"team", "member_mail", "shell"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string note = token("note");
  Gate& working = mock().gate("working");
  Gate& sending = mock().gate("sending");
  Gate& sent = mock().gate("sent");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.send("bob", note).after(sending));
  lead.then(target().shell("true").after(sent)).then(team.await("note read"));
  lead.then(Say("done").repeated());
  bob.then(target().shell("true").after(working)).then(team.await(note));
  bob.then(target().shell("true")).then(team.finish("note read"));

  Turn& turn = agent().start(prompt);
  wait_for_held(working);
  sending.open();
  wait_for_held(sent);
  working.open();
  sent.open();
  turn.finish();

  QA_WITNESS("the mail arrived", team.received(bob, task), ElementsAre(Mail{Team::kLead, note}));
  const std::vector<Request> asked = bob.requests();
  const auto arrival = std::ranges::find_if(asked, Mentions(note)) - asked.begin();
  QA_WITNESS("one call later, the model still has it", asked.at(arrival + 1).mentions(note),
             IsTrue());
}

QA_SCENARIO(Team, MailWakesAnIdleMember, .needs = {"team", "member_wake", "member_roster"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string first = token("first");
  const std::string note = token("note");
  const std::string second = token("second");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await(first));
  lead.then(team.await_state("bob", "finished")).then(team.wake("bob", note));
  lead.then(team.await(second)).then(Say("done").repeated());
  bob.then(target().answer(first)).then(team.await(note)).then(team.finish(second));

  Turn& turn = agent().start(prompt);
  WitnessArrival(bob, note);
  turn.finish();

  QA_WITNESS("it got the mail", team.received(bob, task), ElementsAre(Mail{Team::kLead, note}));
  QA_WITNESS("with its earlier answer", target().replies(bob.last_request()), Contains(first));
  QA_WITNESS("the lead got both answers under one name", team.received(lead),
             ElementsAre(Mail{"bob", first}, Mail{"bob", second}));
}

QA_SCENARIO(Team, MemberMailsAnotherDirectly, .needs = {"team", "member_mail"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string writing = token("writing");
  const std::string reading = token("reading");
  const std::string note = token("note");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& alice = mock().conversation("alice", FirstPrompt(writing));
  auto& bob = mock().conversation("bob", FirstPrompt(reading));
  lead.then(team.start_all({{"bob", reading}, {"alice", writing}}));
  lead.then(team.await("note sent")).then(team.await("note read")).then(Say("done").repeated());
  alice.then(team.send("bob", note)).then(team.finish("note sent"));
  bob.then(team.await(note)).then(team.finish("note read"));

  Turn& turn = agent().start(prompt);
  wait_for_requests(alice);
  WitnessArrival(bob, note);
  turn.finish();

  QA_WITNESS("bob got the note once, from alice", team.received(bob, reading),
             ElementsAre(Mail{"alice", note}));
  QA_WITNESS("the lead got their answers and not the note", team.received(lead),
             UnorderedElementsAre(Mail{"alice", "note sent"}, Mail{"bob", "note read"}));
}

QA_SCENARIO(Team, BacklogWaitsThenArrivesInOrder,
            .needs = {"team", "quiet_mail", "member_wake", "member_roster"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::vector<Mail> sent = {
      {Team::kLead, token("first")}, {Team::kLead, token("second")}, {Team::kLead, token("wake")}};
  Gate& queued = mock().gate("queued");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await("bob is idle"));
  lead.then(team.send("bob", sent[0].text)).then(team.send("bob", sent[1].text)).then(team.list());
  lead.then(team.wake("bob", sent[2].text).after(queued));
  lead.then(team.await("bob caught up")).then(Say("done"));
  bob.then(target().answer("bob is idle")).then(target().answer("bob caught up"));

  Turn& turn = agent().start(prompt);
  wait_for_held(queued);
  QA_WITNESS("the backlog left the member idle", team.roster(lead),
             ElementsAre(Pair("bob", "finished")));
  QA_WITNESS("its model has none of it", team.inbox(bob, task), IsEmpty());
  queued.open();
  turn.finish();

  QA_WITNESS("once woken, it got all in order", team.inbox(bob, task), Eq(sent));
}

// Each text once, in order of arrival.
std::vector<std::string> AllPrompts(const mock::Conversation& conversation) {
  std::vector<std::string> all;
  for (const Request& request : conversation.requests()) {
    for (const std::string& text : Scenario::target().prompts(request)) {
      if (std::ranges::count(all, text) == 0) all.push_back(text);
    }
  }
  return all;
}

// The lead is in a host that stays: a one-shot command line may exit between two of its turns.
QA_SCENARIO(Team, MemberAsksLeadAndContinuesWithTheAnswer,
            .needs = {"ask_lead", "threads", "transcripts"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string question = token("question");
  const std::string decision = token("decision");
  const std::string result = token("result");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await(question));
  lead.then(target().call("answer_member", {{"name", "bob"}, {"text", decision}}));
  lead.then(team.await(result)).then(Say("done").repeated());
  bob.then(target().call("ask_lead", {{"text", question}}));
  bob.then(team.await(decision)).then(team.finish(result));

  Thread thread = Connection::Stdio(agent()).start();
  thread.send(prompt);
  QA_WITNESS_WITHIN("the lead gets the question, then the result", 45s, AllPrompts(lead),
                    InOrder(HasSubstr(question), HasSubstr(result)));
  thread.connection().close();

  QA_WITNESS("the member went on with the lead's answer",
             std::ranges::any_of(bob.requests(), Mentions(decision)), IsTrue());
  QA_WITNESS("the member ended with its result", agent().transcripts(),
             Contains(AllOf(Field(&Transcript::session, Ne(thread.id())),
                            Field(&Transcript::replies, Contains(result)))));
  QA_WITNESS_WITHIN("no process of the member is left", 20s, processes().census(), IsEmpty());
}

QA_SCENARIO(Team, MailToUnknownNameIsRefused,
            .needs = {"team", "member_mail", "member_wake", "member_roster", "transcripts"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string stray = token("stray");
  const std::string note = token("note");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task));
  lead.then(team.send("nobody", stray)).then(team.wake("nobody", stray));
  lead.then(team.send("bob", note)).then(team.await("note read"));
  lead.then(team.list()).then(Say("done").repeated());
  bob.then(team.await(note)).then(team.finish("note read"));

  const Turn& turn = agent().run(prompt);
  const std::string session = turn.session();

  QA_WITNESS("both calls failed, naming the recipient", agent().transcript(session).tools,
             Contains(AllOf(Field(&ToolUse::succeeded, false),
                            Field(&ToolUse::result, Optional(HasSubstr("nobody")))))
                 .Times(2));
  QA_WITNESS("no member came of it", team.roster(lead), ElementsAre(Key("bob")));
  QA_WITNESS("the real member got only its own mail", team.received(bob, task),
             ElementsAre(Mail{Team::kLead, note}));
}

}  // namespace
}  // namespace qa
