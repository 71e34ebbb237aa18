// Asking a member to stop, and deleting a team.
#include "qa/scenario.h"
#include "qa/team.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

QA_SCENARIO(Team, ShutdownIsRefusedWithAReasonThenApproved,
            .needs = {"member_shutdown", "member_roster", "shell"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string reason = token("reason");
  Gate& asked = mock().gate("asked");
  Gate& asked_again = mock().gate("asked again");
  Gate& refused = mock().gate("refused");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.ask_to_stop("bob")).then(team.list().after(asked));
  lead.then(team.await(reason)).then(team.list()).then(team.ask_to_stop("bob").after(refused));
  lead.then(team.list().after(asked_again)).then(team.await_state("bob", "stopped"));
  lead.then(Say("done").repeated());
  bob.then(team.refuse_to_stop("bob", reason).after(asked)).then(target().shell("echo on > work"));
  bob.then(team.agree_to_stop("bob").after(asked_again)).then(Say("bye").repeated());

  Turn& turn = agent().start(prompt);
  wait_for_held(asked, 2);
  asked.open();
  QA_WITNESS_WITHIN("the lead gets the reason", 20s, team.received(lead),
                    Contains(FieldsAre("bob", HasSubstr(reason))));
  QA_WITNESS_WITHIN("the member goes on working", 20s, sandbox().read("work"), Eq("on\n"));
  wait_for_held(refused);
  QA_WITNESS("it is listed so", team.roster(lead), ElementsAre(Pair("bob", "running")));
  refused.open();
  wait_for_held(asked_again, 2);
  asked_again.open();
  QA_WITNESS_WITHIN("once it agrees, it is listed as stopped", 20s, team.roster(lead),
                    ElementsAre(Pair("bob", "stopped")));
  turn.finish();
}

QA_SCENARIO(Team, MemberThatAgreedToStopRunsNoFurtherTool,
            .needs = {"member_shutdown", "member_roster", "shell"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  Gate& asked = mock().gate("asked");
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.ask_to_stop("bob")).then(team.list().after(asked));
  lead.then(team.await_state("bob", "stopped")).then(Say("done").after(ending).repeated());
  bob.then(target().shell("touch before")).then(team.agree_to_stop("bob").after(asked));
  bob.then(target().shell("touch after").optional()).then(Say("bye").repeated());

  Turn& turn = agent().start(prompt);
  wait_for_held(asked, 2);
  asked.open();
  wait_for_held(ending);
  const bool ran = waiter().within({.what = "a tool of the stopped member",
                                    .ready = [&] { return sandbox().exists("after"); },
                                    .paths = {sandbox().project()},
                                    .timeout = 5s});
  ending.open();
  turn.finish();

  QA_WITNESS("its tool ran before it agreed", sandbox().exists("before"), IsTrue());
  QA_WITNESS("none ran afterwards", ran, IsFalse());
}

QA_SCENARIO(Team, WorkingTeamIsDeletedOnlyByForce, .needs = {"team_delete", "member_roster"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  Gate& working = mock().gate("working");
  Gate& deleting = mock().gate("deleting");
  Gate& forcing = mock().gate("forcing");
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  lead.then(team.start("bob", task)).then(team.disband().after(deleting)).then(team.list());
  lead.then(team.disband_by_force().after(forcing)).then(Say("done").after(ending).repeated());
  mock().conversation("bob", FirstPrompt(task)).then(Say("never said").after(working));

  Turn& turn = agent().start(prompt);
  wait_for_held(working);
  deleting.open();
  wait_for_held(forcing);
  QA_WITNESS("without force, the member goes on", team.roster(lead),
             ElementsAre(Pair("bob", "running")));
  QA_WITNESS("the team's files stay", team.files(sandbox()), Not(IsEmpty()));
  forcing.open();
  wait_for_held(ending);

  QA_WITNESS("with force, none is left", team.files(sandbox()), IsEmpty());
  QA_WITNESS_WITHIN("the member's model request is closed", 10s, working.abandoned(), Eq(1));
  ending.open();
  turn.finish();
}

QA_SCENARIO(Team, ForcedDeleteStopsAMemberThatMailHasWoken,
            .needs = {"team_delete", "member_wake", "member_roster"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  Gate& working = mock().gate("working");
  Gate& forcing = mock().gate("forcing");
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await_state("bob", "finished"));
  // An agent may count a short first turn as running for some seconds more, and stop only that.
  lead.then(team.wake("bob", "go on").delayed(8s)).then(team.disband_by_force().after(forcing));
  lead.then(Say("done").after(ending).repeated());
  bob.then(Say("bob is idle")).then(Say("never said").after(working));

  Turn& turn = agent().start(prompt);
  wait_for_requests(bob);
  wait_for_held(working);
  forcing.open();
  wait_for_held(ending);

  QA_WITNESS_WITHIN("the member's model request is closed", 5s, working.abandoned(), Eq(1));
  ending.open();
  turn.finish();
}

}  // namespace
}  // namespace qa
