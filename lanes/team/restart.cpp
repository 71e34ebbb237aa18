// What is left of a team when its lead is started again.
#include <csignal>

#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/team.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

enum class Ending { kExit, kSigkill };
const Cases<Ending> kEndings = {{"exit", Ending::kExit, {"lasting_team"}},
                                {"sigkill", Ending::kSigkill}};

// The lead's last reply is held at the gate.
void End(Turn& lead, Gate& gate, Ending ending) {
  if (ending == Ending::kSigkill) {
    lead.end_with(SIGKILL);
  } else {
    gate.open();
    lead.finish();
  }
}

QA_SCENARIO_P(Team, MemberKeepsIdentityAndHistory, kEndings,
              .needs = {"team", "member_wake", "member_roster", "resume", "transcripts"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string before = token("before");
  const std::string after = token("after");
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await(before));
  lead.then(team.await_state("bob", "finished")).then(Say("bye").after(ending));
  lead.then(team.wake("bob", "go on")).then(team.await(after)).then(Say("done").repeated());
  bob.then(target().answer(before)).then(team.finish(after));

  Turn& first = agent().start(prompt);
  wait_for_held(ending);
  wait_until("the member's transcript", [&] {
    return Value(agent().transcripts(), Contains(Field(&Transcript::parent, Not(IsEmpty()))));
  });
  const std::string member = agent().children_of(first.session()).at(0).session;
  End(first, ending, param());
  agent().run("wake bob", first.session());

  QA_WITNESS("its model got the new mail after the old task", team.inbox(bob, task),
             ElementsAre(Mail{Team::kLead, "go on"}));
  QA_WITNESS("and its own earlier answer", target().replies(bob.last_request()),
             ExactlyOnce(before));
  QA_WITNESS("both answers are in its first transcript", agent().transcript(member).replies,
             AllOf(InOrder(before, after), ExactlyOnce(before), ExactlyOnce(after)));
  QA_WITNESS("the lead got both under one name", team.received(lead),
             ElementsAre(Mail{"bob", before}, Mail{"bob", after}));
}

QA_SCENARIO_P(Team, AcceptedMailSurvivesRestart, kEndings,
              .needs = {"team", "quiet_mail", "member_wake", "resume", "transcripts"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string note = token("note");
  const std::string wake = token("wake");
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await("bob is idle"));
  lead.then(team.send("bob", note)).then(Say("bye").after(ending));
  lead.then(team.wake("bob", wake)).then(team.await("bob is back")).then(Say("done"));
  bob.then(target().answer("bob is idle")).then(target().answer("bob is back"));

  Turn& first = agent().start(prompt);
  wait_for_held(ending);
  End(first, ending, param());
  agent().run("wake bob", first.session());

  QA_WITNESS("the mail was accepted", agent().transcript(first.session()).tools,
             Contains(AllOf(Field(&ToolUse::name, target().tool_name("mail_member")),
                            Field(&ToolUse::succeeded, true))));
  QA_WITNESS("later mail arrives", team.inbox(bob), Contains(Mail{Team::kLead, wake}));
  QA_WITNESS("the mail from before the restart arrives once", team.inbox(bob),
             ExactlyOnce(Mail{Team::kLead, note}));
}

// When the lead dies, the member either has not been given the mail yet, or its model is reading
// it.
const Cases<bool> kMailStates = {{"unread", false}, {"being_read", true}};

QA_SCENARIO_P(Team, MailToABusyMemberOutlivesSigkill, kMailStates,
              .needs = {"team", "member_wake", "member_roster", "resume"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string note = token("note");
  const std::string wake = token("wake");
  Gate& working = mock().gate("working");
  Gate& sending = mock().gate("sending");
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task));
  if (param()) {
    lead.then(team.await("bob is idle")).then(team.await_state("bob", "finished"));
    bob.then(target().answer("bob is idle"));
  }
  lead.then(team.wake("bob", note).after(sending)).then(Say("bye").after(ending));
  lead.then(team.wake("bob", wake)).then(team.await("bob is back")).then(Say("done").repeated());
  bob.then(Say("never said").after(working))
      .then(team.await(wake))
      .then(team.finish("bob is back"));

  Turn& first = agent().start(prompt);
  if (!param()) wait_for_held(working);
  sending.open();
  wait_for_held(working);
  wait_for_held(ending);
  first.end_with(SIGKILL);
  const int asked = lead.request_count();
  Turn& second = agent().start("wake bob", first.session());
  wait_for_requests(lead, asked + 2);
  QA_WITNESS_WITHIN("later mail reaches the member", 10s, team.received(bob),
                    Contains(Mail{Team::kLead, wake}));
  second.finish();

  QA_WITNESS("it has the earlier mail too, once", team.inbox(bob),
             ExactlyOnce(Mail{Team::kLead, note}));
}

}  // namespace
}  // namespace qa
