// Starting, listing and stopping the members of a team.
#include <csignal>

#include "qa/held_tool.h"
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/team.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

QA_SCENARIO(Team, LeadStartsAndListsNamedMembers,
            .needs = {"team", "member_roster", "transcripts"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string quick = token("quick");
  const std::string slow = token("slow");
  Gate& working = mock().gate("working");
  Gate& listing = mock().gate("listing");
  Gate& listed = mock().gate("listed");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  lead.then(team.start_all({{"alice", quick}, {"bob", slow}})).then(team.await("alice is done"));
  lead.then(team.await_state("alice", "finished")).then(team.list().after(listing));
  lead.then(team.list().after(listed)).then(team.await("bob is done")).then(Say("done").repeated());
  mock().conversation("alice", FirstPrompt(quick)).then(target().answer("alice is done"));
  mock().conversation("bob", FirstPrompt(slow)).then(target().answer("bob is done").after(working));

  Turn& turn = agent().start(prompt);
  wait_for_held(working);
  listing.open();
  wait_for_held(listed);
  QA_WITNESS("the list has each name with its state", team.roster(lead),
             ElementsAre(Pair("alice", "finished"), Pair("bob", "running")));
  working.open();
  listed.open();
  turn.finish();

  QA_WITNESS("each has a transcript of its own, tied to the lead",
             agent().children_of(turn.session()).size(), Eq(2));
}

QA_SCENARIO(Team, DuplicateNameIsRefused, .needs = {"late_member", "member_wake", "transcripts"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& bob = mock().conversation("bob", FirstPrompt(task));
  lead.then(team.start("bob", task)).then(team.await("bob is idle"));
  lead.then(team.start("bob", token("second-task")));
  lead.then(team.wake("bob", "report")).then(team.await("bob is unchanged")).then(Say("done"));
  bob.then(target().answer("bob is idle")).then(target().answer("bob is unchanged"));

  const Turn& turn = agent().run(prompt);
  const std::string session = turn.session();

  const auto start = Field(&ToolUse::name, target().tool_name("start_member"));
  QA_WITNESS("the first start worked, and the second failed", agent().transcript(session).tools,
             InOrder(AllOf(start, Field(&ToolUse::succeeded, true)),
                     AllOf(start, Field(&ToolUse::succeeded, false),
                           Field(&ToolUse::result, Optional(HasSubstr("bob"))))));
  QA_WITNESS("no second member was stored", agent().children_of(session).size(), Eq(1));
  QA_WITNESS("the name still reaches the first, which never saw the second task",
             team.inbox(bob, task), ElementsAre(Mail{Team::kLead, "report"}));
}

QA_SCENARIO(Team, InterruptStopsOnlyThatMember,
            .needs = {"team", "member_interrupt", "member_roster"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string her_task = token("her-task");
  const std::string his_task = token("his-task");
  const std::string answer = token("answer");
  Gate& working = mock().gate("working");
  Gate& interrupting = mock().gate("interrupting");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  auto& alice = mock().conversation("alice", FirstPrompt(her_task));
  auto& bob = mock().conversation("bob", FirstPrompt(his_task));
  lead.then(team.start_all({{"alice", her_task}, {"bob", his_task}}));
  lead.then(team.interrupt("alice").after(interrupting)).then(team.await(answer));
  lead.then(team.list()).then(Say("done").repeated());
  alice.then(Say("never said").paused_at(working));
  bob.then(target().answer(answer).paused_at(working));

  Turn& turn = agent().start(prompt);
  wait_for_held(working, 2);
  interrupting.open();
  QA_WITNESS_WITHIN("alice's model request was closed", 20s, alice.hangups(), Eq(1));
  working.open();
  turn.finish();

  QA_WITNESS("bob's request stayed open", bob.hangups(), Eq(0));
  QA_WITNESS("his answer reached the lead", team.inbox(lead), ElementsAre(Mail{"bob", answer}));
  QA_WITNESS("the list tells them apart", team.roster(lead),
             ElementsAre(Pair("alice", "interrupted"), Pair("bob", "finished")));
}

QA_SCENARIO(Team, FailedMemberIsReportedAndFreesItsSlot,
            .needs = {"late_member", "member_limit", "member_roster"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string her_task = token("her-task");
  const std::string his_task = token("his-task");
  const std::string error = token("error");
  const std::string answer = token("answer");
  Gate& failing = mock().gate("failing");
  agent().use("member_limit", {{"agents", 2}, {"members", 1}});
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  lead.then(team.start("alice", her_task)).then(team.start("carol", "one too many"));
  lead.then(team.await(error)).then(team.list()).then(team.start("bob", his_task));
  lead.then(team.await(answer)).then(Say("done"));
  auto& alice = mock().conversation("alice", FirstPrompt(her_task));
  alice.then(HttpError(400, error).after(failing).repeated());
  mock().conversation("bob", FirstPrompt(his_task)).then(target().answer(answer));

  Turn& turn = agent().start(prompt);
  wait_for_requests(lead, 3);
  QA_WITNESS("while she ran, the team was full", target().says("limit", lead.tool_results().at(1)),
             IsTrue());
  failing.open();
  turn.finish();

  QA_WITNESS("one more member was refused", agent().results(lead).at(1),
             Property(&ActionResult::failed, true));
  QA_WITNESS("she is listed as failed", team.roster(lead), ElementsAre(Pair("alice", "failed")));
  QA_WITNESS("the lead got her error, then the answer of the next member", team.inbox(lead),
             ElementsAre(FieldsAre("alice", HasSubstr(error)), Mail{"bob", answer}));
}

QA_SCENARIO(Team, NoMemberProcessOutlivesTheLead, .needs = {"team", "shell"}) {
  const Team team(target());
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const HeldTool tool;
  Gate& ending = mock().gate("ending");
  auto& lead = mock().conversation("lead", FirstPrompt(prompt));
  lead.then(team.start("bob", task)).then(Say("done").after(ending));
  mock().conversation("bob", FirstPrompt(task)).then(tool.call());

  Turn& turn = agent().start(prompt);
  const ProcessInfo running = tool.wait_for_start();
  QA_WITNESS("control: the process is the member's tool", running.command_line,
             HasSubstr(tool.name()));
  ending.open();
  QA_WITNESS_WITHIN("the lead went on to its answer", 30s, turn.replies(), Contains("done"));
  // A lead may stay for as long as a member works, and is then told to end.
  const bool left = waiter().within({.what = "the lead to end",
                                     .ready = [&] { return turn.process().exit().has_value(); },
                                     .timeout = 5s});
  left ? turn.finish() : turn.end_with(SIGTERM);

  QA_WITNESS("it ended with the lead", processes().ends_within(running, 10s), IsTrue());
  QA_WITNESS("nothing else is left", processes().teardown().survivors, IsEmpty());
}

}  // namespace
}  // namespace qa
