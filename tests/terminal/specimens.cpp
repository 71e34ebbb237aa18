// terminal_test.py says how each of these must end.
#include "qa/scenario.h"
#include "qa/tui.h"

namespace qa {
namespace {

using namespace testing;

Command Script(const std::string& script) {
  return {.arguments = {"bash", "-c", script}, .name = "script", .terminal = TerminalSize{40, 5}};
}

QA_SCENARIO(Pty, Converses, .runs = Runs::kWithoutTarget) {
  Terminal terminal(
      Script(R"(seq 7; read -rp 'name? ' name; echo "hello $name"; read -r; stty size)"));
  terminal.wait_for("name?");
  QA_WITNESS("lines scrolled off", terminal.scrollback(), ElementsAre("1", "2", "3"));
  terminal.type("<b>x");
  terminal.press("Backspace");
  terminal.paste("漢\n");
  terminal.wait_for_match("^hello <b>[^x]+$");
  terminal.capture("The greeting");
  terminal.resize({50, 6});
  terminal.press("Enter");
  QA_WITNESS("it ended", terminal.wait_for_exit().describe(), Eq("exit code 0"));
  QA_WITNESS("it was told the size", terminal.screen().lines(), Contains("6 50"));
}

QA_SCENARIO(Pty, AnswersAQuery, .runs = Runs::kWithoutTarget) {
  Terminal terminal(Script(R"(read -rsdR -p $'ab\e[6n' place; echo " at ${place#*[}")"));
  QA_WITNESS("it learnt the place", terminal.wait_for_match("at \\d").text(), Eq("ab at 1;3\n"));
}

QA_SCENARIO(Pty, ShowsAnUpdateThatWasCutOff, .runs = Runs::kWithoutTarget) {
  Terminal terminal(Script(R"(printf '\e[?2026hlast words')"));
  QA_WITNESS("it shows", terminal.wait_for("last words").text(), Eq("last words\n"));
}

QA_SCENARIO(Pty, Expires, .runs = Runs::kWithoutTarget) {
  Command command = Script(R"(printf 'erased\r\e[Kkey %s\nshown' "$MY_TOKEN"; read -r)");
  command.environment = {{"MY_TOKEN", "hunter2hunter2"}};
  Terminal terminal(command);
  terminal.wait_for("shown");
  terminal.wait_for("erased", Duration(1));
}

QA_SCENARIO(Pty, NeverEnds, .runs = Runs::kWithoutTarget) {
  Terminal(Script("read -r")).wait_for_exit(Duration(1));
}
QA_SCENARIO(Pty, Dies, .runs = Runs::kWithoutTarget) {
  Terminal(Script("echo farewell; exit 3")).wait_for("never");
}
QA_SCENARIO(Pty, HasABadPattern, .runs = Runs::kWithoutTarget) {
  Terminal(Script("read -r")).wait_for_match("(");
}

QA_SCENARIO(Interface, HasItsTitleRequestAnswered) {
  auto& model = mock().conversation("main").then(Say("the answer"));
  Tui tui(agent());
  tui.submit("hello");
  QA_WITNESS("the title came", tui.wait_for("the answer").title, Eq("A title"));
  QA_WITNESS("the scenario saw none of it", model.request_count(), Eq(1));
  QA_WITNESS("it quits", tui.quit().describe(), Eq("exit code 0"));
}

QA_SCENARIO(Interface, DiscardsEarlyKeys) {
  Tui tui(agent());
  tui.submit("confirm");
  tui.wait_for_sign("approval");
  tui.press("y");
  QA_WITNESS("the key counts", tui.wait_for_match("heard .").text(), HasSubstr("heard y"));
}

QA_SCENARIO(Interface, DiscardsEarlyKeysAndShowsNothing) {
  Tui tui(agent());
  tui.submit("stubborn");
  tui.wait_for_sign("question");
  tui.perform("accept");
  QA_WITNESS("the second key counts", tui.wait_for_match("heard .").text(), HasSubstr("heard y"));
}

QA_SCENARIO(Interface, DiesDuringAnotherWait) {
  Tui tui(agent());
  tui.submit("crash");
  wait_for_file("never");
}

QA_SCENARIO(Interface, LacksAnAction) { Tui(agent()).perform("fly"); }

}  // namespace
}  // namespace qa
