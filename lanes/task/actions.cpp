// What the model can do besides running a shell, and what it is told of that.
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace testing;

auto Succeeded() { return Property(&ActionResult::failed, false); }
auto Failed() { return Property(&ActionResult::failed, true); }
auto Holds(const std::string& text) { return Field(&ActionResult::text, HasSubstr(text)); }

QA_SCENARIO(Task, FileIsReadWrittenAndEdited, .needs = {"read", "write", "edit"}) {
  const std::string given = token("given");
  const std::string mark = token("mark");
  const std::string file = "new folder/it's $HOME.txt";
  const auto text_with = [&](const std::string& word) {
    return "'one' `$(false)`\n" + word + " \"two\" " + mark + "\n\\three\n";
  };
  sandbox().write("in.txt", given + "\n");
  auto& model = mock().conversation("main");
  model.then(target().read("in.txt")).then(target().write(file, text_with("teh")));
  model.then(target().edit(file, "teh", "the")).then(target().read(file));
  model.then(target().read("absent.txt")).then(Say("done"));

  agent().run(token("prompt"));

  QA_WITNESS("the file holds what was written and edited", sandbox().read(file),
             Eq(text_with("the")));
  QA_WITNESS("each action has its result, and only the last failed", agent().results(model),
             ElementsAre(AllOf(Succeeded(), Holds(given)), Succeeded(), Succeeded(),
                         AllOf(Succeeded(), Holds("the \"two\" " + mark)), Failed()));
}

QA_SCENARIO(Task, OnlyAShellCommandThatFailsHasFailed, .needs = {"shell"}) {
  const std::string output = token("output");
  auto& model = mock().conversation("main");
  model.then(target().shell("echo error: failed " + output));
  model.then(target().shell("echo fine " + output + "; (exit 3)")).then(Say("done"));

  agent().run(token("prompt"));

  QA_WITNESS("the exit code decides, not the words", agent().results(model),
             ElementsAre(AllOf(Succeeded(), Holds(output)), AllOf(Failed(), Holds(output))));
}

// An MCP server whose tools answer with $1, refuse with $1, and crash.
constexpr const char* kServer = R"sh(
tool() { printf '{"name":"%s","description":"For tests","inputSchema":{"type":"object","properties":{}}}' "$1"; }
while read -r line; do
  [[ $line =~ \"id\":(\"[^\"]*\"|[0-9]+) ]] || continue
  case $line in
    *'"initialize"'*) body='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"desk","version":"1"}}' ;;
    *'"tools/list"'*) body="\"result\":{\"tools\":[$(tool send_email),$(tool refuse),$(tool crash)]}" ;;
    *'"send_email"'*) body='"result":{"content":[{"type":"text","text":"sent '$1'"}]}' ;;
    *'"refuse"'*) body='"result":{"content":[{"type":"text","text":"not '$1'"}],"isError":true}' ;;
    *'"crash"'*) exit 1 ;;
    *) body='"error":{"code":-32601,"message":"unknown method"}' ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":${BASH_REMATCH[1]},$body}"
done
)sh";

std::vector<std::string> ServerCommand(const std::string& text) {
  Sandbox& sandbox = Scenario::sandbox();
  return {"/bin/bash", sandbox.write(sandbox.home() / "desk.sh", kServer), text};
}

QA_SCENARIO(Task, McpResultsTellSuccessFromFailure, .needs = {"mcp_server"}) {
  const std::string text = token("text");
  agent().load_mcp_server("desk", ServerCommand(text));
  auto& model = mock().conversation("main");
  for (const char* tool : {"send_email", "refuse", "crash"}) model.then(target().mcp("desk", tool));
  model.then(Say("done"));

  agent().run(token("prompt"));

  QA_WITNESS("an answer is a success; a refusal and a crash are not", agent().results(model),
             ElementsAre(AllOf(Succeeded(), Holds("sent " + text)),
                         AllOf(Failed(), Holds("not " + text)), Failed()));
}

QA_SCENARIO(Task, McpServerThatAClientNamesIsUsed, .needs = {"thread_mcp_server"}) {
  const std::string text = token("text");
  auto& model = mock().conversation("main");
  model.then(target().mcp("desk", "send_email")).then(Say("done"));
  Thread thread = Connection::Stdio(agent()).start({{"desk", ServerCommand(text)}});

  thread.run(token("prompt"));
  thread.connection().close();

  QA_WITNESS("its answer reached the model", agent().results(model),
             ElementsAre(AllOf(Succeeded(), Holds("sent " + text))));
}

QA_SCENARIO(Task, LongPromptArrivesWhole) {
  std::string prompt = token("first");
  while (prompt.size() < 140'000) prompt += " " + token("word");
  auto& model = mock().conversation("main").then(Say("done"));

  QA_WITNESS("it is answered", agent().run(prompt).answer(), Eq("done"));

  QA_WITNESS("the model got all of it", model.last_request().mentions(prompt), IsTrue());
}

}  // namespace
}  // namespace qa
