// Tools that understand code: a real language server, and a search by syntax.
#include "programs.h"

namespace qa {
namespace {

using namespace testing;

std::string Identifier(const std::string& label) {
  std::string name = Scenario::token(label);
  name[label.size()] = '_';
  return name;
}

void MakeCProject() {
  RequireProgram("clangd");
  Scenario::sandbox().write("compile_commands.json", "[]");
}

QA_SCENARIO(Runtime, LanguageServerFindsADefinition, .needs = {"language_server"}) {
  const std::string header = token("header") + ".h";
  MakeCProject();
  sandbox().write(header, std::string(40, '\n') + "static int twice(int x) { return 2 * x; }\n");
  sandbox().write("decoy.h", "static int twice(int x) { return x; }\n");
  sandbox().write("main.c", "#include \"" + header + "\"\nint main(void) { return twice(2); }\n");
  auto& model = mock().conversation("main");
  model.then(
      target().call("find_definition", {{"path", "main.c"}, {"line", 2}, {"symbol", "twice"}}));
  model.then(Say("done"));

  agent().run(token("prompt"));

  QA_WITNESS(
      "it leads to line 41 of the header that is included", model.tool_results(),
      ElementsAre(AllOf(ContainsRegex(header + "[^0-9]+41[^0-9]"), Not(HasSubstr("decoy")))));
}

QA_SCENARIO(Runtime, ErrorsOfAWriteReachTheModel, .needs = {"language_server", "write"}) {
  const std::string name = Identifier("count");
  const std::string use = "int get(void) { return " + name + "; }\n";
  MakeCProject();
  sandbox().write("main.c", "int main(void) { return main(); }\n");
  auto& model = mock().conversation("main");
  // The server is up once it has answered.
  model.then(
      target().call("find_definition", {{"path", "main.c"}, {"line", 1}, {"symbol", "main"}}));
  model.then(target().write("sound.c", "int " + name + ";\n" + use));
  model.then(target().write("broken.c", use)).then(Say("done"));

  agent().run(token("prompt"));

  const std::string error = "undeclared identifier '" + name + "'";
  QA_WITNESS("control: the sound file has no error", model.tool_results().at(1),
             Not(HasSubstr(error)));
  QA_WITNESS("the model is told of the broken one's", model.last_request().mentions(error),
             IsTrue());
}

QA_SCENARIO(Runtime, StructuralSearchFindsCodeButNotText, .needs = {"structural_search"}) {
  const std::string code = Identifier("code");
  const std::string text = Identifier("text");
  sandbox().write(
      "main.js", "// send(" + text + ")\nlog('send(" + text + ")');\nsend (\n  " + code + "\n);\n");
  auto& model = mock().conversation("main");
  model.then(target().call("search_structure", {{"pattern", "send($A)"}, {"path", "main.js"}}));
  model.then(Say("done"));

  agent().run(token("prompt"));

  QA_WITNESS("it finds the call, and neither the comment nor the string", model.tool_results(),
             ElementsAre(AllOf(HasSubstr(code), Not(HasSubstr(text)))));
}

}  // namespace
}  // namespace qa
