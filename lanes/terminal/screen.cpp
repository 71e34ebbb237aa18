// What goes in at the keyboard, and what the screen shows of it.
#include "qa/matchers.h"
#include "qa/scenario.h"
#include "qa/tui.h"

namespace qa {
namespace {

using namespace testing;

void WitnessStoredTurn(const std::string& prompt, const std::string& answer) {
  const Agent& agent = Scenario::agent();
  Scenario::wait_until("a whole turn in a transcript", [&] {
    return Value(agent.transcripts(), Contains(Field(&Transcript::completed_turns, Ge(1))));
  });
  QA_WITNESS("the transcript has the prompt and the answer", agent.transcripts(),
             Contains(AllOf(Field(&Transcript::prompts, ElementsAre(prompt)),
                            Field(&Transcript::replies, ElementsAre(answer)))));
}

QA_SCENARIO(Terminal, ATypedPromptIsAnsweredOnScreen, .needs = {"terminal", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  mock().conversation("main", FirstPrompt(prompt)).then(Say(answer));
  Tui tui(agent());

  tui.submit(prompt);

  WitnessStoredTurn(prompt, answer);
  QA_WITNESS("the answer stands once, below the prompt", tui.wait_for_answer(answer).lines(),
             AllOf(InOrder(HasSubstr(prompt), HasSubstr(answer)), ExactlyOnce(HasSubstr(answer))));
}

QA_SCENARIO(Terminal, PastedLinesAreOnePrompt, .needs = {"terminal", "transcripts"}) {
  const std::string first = token("first");
  const std::string second = token("second");
  const std::string answer = token("answer");
  auto& model = mock().conversation("main").then(Say(answer));
  Tui tui(agent());

  tui.paste(first + "\n" + second);
  QA_WITNESS("the draft has a row for each line", tui.wait_for(second).lines(),
             InOrder(HasSubstr(first), HasSubstr(second)));
  tui.press("Enter");

  WitnessStoredTurn(first + "\n" + second, answer);
  QA_WITNESS("the model got them together", target().prompts(model.last_request()),
             ExactlyOnce(first + "\n" + second));
}

QA_SCENARIO(Terminal, AToolCallIsShown, .needs = {"terminal", "shell"}) {
  const std::string file = token("file");
  const std::string content = token("content");
  const std::string answer = token("answer");
  sandbox().write(file, content + "\n");
  Gate& seen = mock().gate("seen");  // Some agents fold a turn's calls away when it ends.
  auto& model = mock().conversation("main");
  model.then(target().shell("tee copy < " + file)).then(Say(answer).after(seen));
  Tui tui(agent());

  tui.submit("start");
  wait_for_held(seen);

  QA_WITNESS("the command ran", sandbox().read("copy"), Eq(content + "\n"));
  QA_WITNESS("the command stands below the prompt", tui.wait_for(file).lines(),
             InOrder(HasSubstr("start"), HasSubstr("tee copy < " + file)));
  tui.capture("The call");
  seen.open();
  tui.wait_for_answer(answer);
  QA_WITNESS("the model got its output", model.tool_results(), ElementsAre(HasSubstr(content)));
}

QA_SCENARIO(Terminal, WideAndCombiningCharactersSurviveAResize,
            .needs = {"terminal", "transcripts"}) {
  // This pair has no composed form, which an agent would be free to use.
  const std::string prompt = token("prompt") + " 端末 q\u0301";
  const std::string last = token("last");
  std::string answer;
  for (int word = 0; word < 8; ++word) answer += "漢字e\u0301 ";
  auto& model = mock().conversation("main").then(Say("begin " + answer + last));
  Tui tui(agent());
  tui.submit(prompt);
  WitnessStoredTurn(prompt, "begin " + answer + last);
  const Screen wide = tui.wait_for_answer(last);
  tui.capture("At 100 columns");

  tui.resize({.columns = 40, .rows = 30});
  const Screen narrow = tui.wait_for(last);  // The resize cut it off, until it is drawn anew.

  QA_WITNESS("the model got the typed characters", target().prompts(model.last_request()),
             Contains(prompt));
  QA_WITNESS("the answer had one row", wide.lines(), Contains(HasSubstr(answer + last)));
  QA_WITNESS("it has lost and doubled nothing", narrow.text(),
             MatchesRegex(".*begin(\\s+(漢\\s*字\\s*e\u0301)){8}\\s+" + last + ".*"));
  QA_WITNESS("each character has its width", narrow.cells_of("漢字e\u0301"),
             ElementsAre(Field(&Cell::width, 2), Field(&Cell::width, 2), Field(&Cell::width, 1)));
}

}  // namespace
}  // namespace qa
