// The agent is ended by a signal in the middle of a turn.
#include <csignal>

#include "qa/held_tool.h"
#include "qa/matchers.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

QA_SCENARIO(Resilience, KilledMidStreamThenResumed, .needs = {"resume", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  Gate& streaming = mock().gate("streaming");
  auto& model = mock().conversation("main", FirstPrompt(prompt));
  model.then(Say("an answer that never ends").paused_at(streaming)).then(Say(answer));

  Turn& turn = agent().start(prompt);
  wait_for_held(streaming);
  wait_until("the session's id", [&] { return !turn.session().empty(); });
  const Transcript left = agent().transcript(turn.end_with(SIGKILL).session());

  QA_WITNESS("the transcript parses", left.damaged_lines, IsEmpty());
  QA_WITNESS("it holds the prompt", left.prompts, ElementsAre(prompt));
  QA_WITNESS("it claims no completion", left.completed_turns, Eq(0));
  QA_WITNESS("the session resumes", agent().run("go on", turn.session()).answer(), Eq(answer));
  const Transcript resumed = agent().transcript(turn.session());
  QA_WITNESS("in the same transcript", resumed.prompts, ElementsAre(prompt, "go on"));
  QA_WITNESS("which now has one completed turn", resumed.completed_turns, Eq(1));
}

QA_SCENARIO(Resilience, KilledMidToolThenResumedWithoutRerun,
            .needs = {"shell", "resume", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  const HeldTool tool;
  processes().allow_orphan(tool.name());
  auto& model = mock().conversation("main", FirstPrompt(prompt));
  model.then(tool.call()).then(Say(answer));

  Turn& turn = agent().start(prompt);
  tool.wait_for_start();
  wait_until("the session's id", [&] { return !turn.session().empty(); });
  const Transcript left = agent().transcript(turn.end_with(SIGKILL).session());

  QA_WITNESS("the transcript parses", left.damaged_lines, IsEmpty());
  QA_WITNESS("it holds the prompt", left.prompts, ElementsAre(prompt));
  QA_WITNESS("it claims no completion", left.completed_turns, Eq(0));
  QA_WITNESS("nor a result of the tool", left.successful_results(), IsEmpty());
  QA_WITNESS("the session resumes", agent().run("go on", turn.session()).answer(), Eq(answer));
  QA_WITNESS("the tool ran only once", tool.starts(), Eq(1));
}

const Cases<int> kSignals = {{"interrupt", SIGINT}, {"terminate", SIGTERM}};

// A script that runs the agent has nothing else to go by.
QA_SCENARIO_P(Resilience, ExitStatusTellsOfASignalMidTurn, kSignals, .needs = {"one_shot"}) {
  const std::string control = token("control");
  Gate& thinking = mock().gate("thinking");
  mock().conversation("control", FirstPrompt(control)).then(Say("done"));
  mock().conversation("main").then(Say("never sent").after(thinking));
  QA_WITNESS("control: a whole turn exits with 0", agent().run(control).process().exit(),
             Eq(Exit()));

  Turn& turn = agent().start(token("prompt"));
  wait_for_held(thinking);

  QA_WITNESS("the unfinished one does not", turn.end_with(param()).process().exit(), Ne(Exit()));
}

QA_SCENARIO(Resilience, TerminatedMidToolLeavesNoProcess, .needs = {"shell"}) {
  const HeldTool tool;
  auto& model = mock().conversation("main").then(tool.call()).then(Say("no").optional());
  Turn& turn = agent().start("start");
  wait_until("the tool's start or result",
             [&] { return tool.starts() > 0 || model.request_count() > 1; });
  QA_WITNESS("the tool started", tool.starts(), Eq(1));
  const ProcessInfo running = tool.wait_for_start();
  QA_WITNESS("control: the process is the tool", running.command_line, HasSubstr(tool.name()));
  turn.end_with(SIGTERM);

  QA_WITNESS("the turn is no success", turn.succeeded(), IsFalse());
  QA_WITNESS("the tool ended with the agent", processes().ends_within(running, 10s), IsTrue());
  QA_WITNESS("nothing else is left", processes().teardown().survivors, IsEmpty());
}

}  // namespace
}  // namespace qa
