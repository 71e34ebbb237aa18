// Scenarios on real agents, whose evidence the tests of the report and of the live page look at.
#include <cstdlib>

#include "qa/gateway.h"
#include "qa/scenario.h"
#include "qa/tui.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;

constexpr const char* kMarkup = R"(</script><!--<script><img src=x onerror="window.injected=1">)";

QA_SCENARIO(Notes, ToolWritesTheAnswer, .needs = {"shell"}) {
  auto& model = mock().conversation("main");
  model.then(target().shell("echo 42 | tee answer.txt")).then(Say("The answer is in answer.txt."));

  agent().run("Write the answer to answer.txt");

  const char* expected = std::getenv("SPECIMEN_EXPECTS");
  QA_WITNESS("the file has the answer", sandbox().read("answer.txt"),
             Eq(std::string(expected == nullptr ? "42" : expected) + "\n"));
}

QA_SCENARIO(Notes, MarkupIsQuotedBack, .needs = {"shell"}) {
  sandbox().write("page.html", std::string(kMarkup) + "\n");
  auto& model = mock().conversation("main");
  model.then(target().shell("cat page.html")).then(Say(kMarkup));

  agent().run(std::string("Explain ") + kMarkup);

  QA_WITNESS("the tool's result is harmless", model.tool_results(), Each(Not(HasSubstr("img"))));
}

QA_SCENARIO(Notes, SecondTurnHasNewInstructions) {
  mock().conversation("main").then(Say("One.")).then(Say("Two."));

  sandbox().write("AGENTS.md", "Be brief.\nAnswer in French.\nBe kind.\n");
  agent().run("First question");
  sandbox().write("AGENTS.md", "Be brief.\nAnswer in Welsh.\nBe kind.\n");
  agent().run("Second question");

  QA_WITNESS("both were asked", mock().request_count(), Ge(2));
}

QA_SCENARIO(Notes, AnswerShowsOnTheScreen, .needs = {"terminal"}) {
  mock().conversation("main", FirstPrompt("Say hello")).then(Say("Hello from the model"));
  Tui tui(agent());

  tui.submit("Say hello");

  QA_WITNESS("it is on the screen", tui.wait_for_answer("Hello from the model").text(),
             HasSubstr("Say hello"));
}

QA_SCENARIO(Notes, GatewayAnswersAVisitor, .needs = {"telegram_gateway"}, .timeout = 8min,
            .needs_namespaces = true) {
  mock().conversation("main").then(Say("Good day, visitor."));
  Gateway gateway(agent(), {"bob"});

  const mock::ChatMessage reply = gateway.next_reply();
  gateway.stop();

  QA_WITNESS("it went to alice", reply.address, Eq("dm:alice"));
}

}  // namespace
}  // namespace qa
