// The keys that control a turn, and the one that ends the program.
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/tui.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Terminal, AKeyInterruptsTheTurn, .needs = {"terminal"}) {
  const std::string prompt = token("prompt");
  const std::string later = token("later");
  const std::string unsaid = token("unsaid");
  const std::string answer = token("answer");
  Gate& midway = mock().gate("midway");
  auto& model = mock().conversation("main");
  model.then(Say("This answer is cut off before it says " + unsaid).paused_at(midway));
  model.then(Say(answer));
  Tui tui(agent());
  tui.submit(prompt);
  wait_for_held(midway);

  tui.perform("interrupt");
  tui.wait_for_sign("interrupted");

  QA_WITNESS_WITHIN("it hung up on the model", std::chrono::seconds(20), midway.abandoned(), Eq(1));
  midway.open();
  tui.submit(later);
  QA_WITNESS("only the start of the first answer shows", tui.wait_for_answer(answer).text(),
             AllOf(HasSubstr("This answer"), Not(HasSubstr(unsaid))));
  QA_WITNESS("the conversation went on", target().prompts(model.last_request()),
             InOrder(HasSubstr(prompt), HasSubstr(later)));
}

QA_SCENARIO(Terminal, OnlyACommandAcceptedByKeyRuns, .needs = {"terminal", "approval"}) {
  const std::string accepted = token("accepted");
  const std::string declined = token("declined");
  const std::string done = token("done");
  const auto touch = [](const std::string& file) {
    return target().call("guarded_shell", {{"command", "touch " + file}});
  };
  const std::string last = token("last");
  const std::string over = token("over");
  mock().conversation("afterwards", LastPrompt(last)).then(Say(over));
  auto& model = mock().conversation("main").then(touch(accepted)).then(Say(done));
  model.then(touch(declined)).then(Say("declined").optional());  // Some agents end the turn.
  Tui tui(agent());

  tui.submit("start");
  const std::string question = target().spec().terminal.signs.named("approval");
  const Screen asked = tui.wait_until("a question or the answer", [&](const Screen& seen) {
    return seen.find(question) || seen.find(done);
  });
  QA_WITNESS("a question shows the command", asked.text(),
             AllOf(HasSubstr(question), HasSubstr(accepted)));
  QA_WITNESS("nothing ran before the key", sandbox().exists(accepted), IsFalse());
  tui.capture("The question");
  tui.wait_for_sign("approval");
  tui.perform("accept");
  tui.wait_for_answer(done);
  tui.submit("once more");
  tui.wait_for_sign("approval");
  tui.perform("decline");
  tui.wait_for_sign("declined");
  // A whole turn more, in which a command that runs late would show.
  tui.submit(last);
  tui.wait_for_answer(over);

  QA_WITNESS("the accepted command ran", sandbox().exists(accepted), IsTrue());
  QA_WITNESS("the declined command did not", sandbox().exists(declined), IsFalse());
}

QA_SCENARIO(Terminal, QuittingLeavesNoProcess, .needs = {"terminal", "shell"}) {
  const std::string answer = token("answer");
  mock().conversation("main").then(target().shell("echo ran > out")).then(Say(answer));
  Tui tui(agent());
  tui.submit("start");
  tui.wait_for_answer(answer);
  QA_WITNESS("it has run a tool", sandbox().read("out"), Eq("ran\n"));
  QA_WITNESS("the census sees it", processes().census(), Not(IsEmpty()));

  QA_WITNESS("it exits well", tui.quit().describe(), Eq("exit code 0"));

  for (const ProcessInfo& process : processes().census()) {
    std::ignore = processes().ends_within(process, Processes::kOrphanGrace);
  }
  QA_WITNESS("no process is left", processes().census(), IsEmpty());
  QA_WITNESS("the shell gets its cursor back", tui.screen().cursor, Ne(std::nullopt));
}

}  // namespace
}  // namespace qa
