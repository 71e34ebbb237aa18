// The project that an agent works in, and what a user loads into the agent.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Task, ShellCallWritesFileAndReportsBack, .needs = {"shell", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string secret = token("content");
  sandbox().write("in.txt", secret);
  auto& model = mock().conversation("main", FirstPrompt(prompt));
  model.then(target().shell("tee out.txt < in.txt")).then(Say("done"));

  const Transcript transcript = agent().transcript(agent().run(prompt).session());

  QA_WITNESS("the tool wrote the file", sandbox().read("out.txt"), Eq(secret));
  QA_WITNESS("its output reached the model", model.tool_results(), ElementsAre(HasSubstr(secret)));
  QA_WITNESS("the transcript has the prompt", transcript.prompts, ElementsAre(prompt));
  QA_WITNESS("the transcript has the call and its result", transcript.tools,
             ElementsAre(AllOf(Field(&ToolUse::name, target().tool_name("shell")),
                               Field(&ToolUse::result, Optional(HasSubstr(secret))),
                               Field(&ToolUse::succeeded, true))));
}

QA_SCENARIO(Task, SkillReachesModelButNotUser, .needs = {"skill", "transcripts"}) {
  const std::string before = token("before");
  const std::string after = token("after");
  const std::string name = token("skill");
  sandbox().write(sandbox().root() / name / "SKILL.md",
                  "---\nname: " + name + "\ndescription: For tests\n---\nBe brief.\n");
  auto& control = mock().conversation("control", FirstPrompt(before)).then(Say("no"));
  auto& loaded = mock().conversation("loaded", FirstPrompt(after)).then(Say("yes"));

  agent().run(before);
  agent().load_skill(sandbox().root() / name);
  const Transcript shown = agent().transcript(agent().run(after).session());

  QA_WITNESS("the model is told of the skill", loaded.last_request().mentions(name), IsTrue());
  QA_WITNESS("control: before it was loaded, it was not", control.last_request().mentions(name),
             IsFalse());
  QA_WITNESS("the user sees only the prompt", shown.prompts, ElementsAre(after));
  QA_WITNESS("and the reply", shown.replies, ElementsAre("yes"));
}

QA_SCENARIO(Task, IsolatedWorkSparesCheckoutAndIsRecovered, .needs = {"shell", "worktree"}) {
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  const std::string work = token("work");
  sandbox().write("notes.txt", "old\n");
  processes().run({{"sh", "-c", "git init -q && git add . && git commit -qm first"}});
  const Snapshot before = sandbox().snapshot(".", {".git"});
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& child = mock().conversation("child", FirstPrompt(task));
  parent.then(target().delegate(task)).then(target().call("export_work")).then(Say("done"));
  child.then(target().shell("echo " + work + " >> notes.txt && cat notes.txt"))
      .then(target().answer("edited"));

  agent().run(prompt);

  QA_WITNESS("the child edited a copy of the checkout", child.tool_results(),
             ElementsAre(HasSubstr("old\n" + work)));
  QA_WITNESS("the checkout is untouched", Changes(before, sandbox().snapshot(".", {".git"})),
             IsEmpty());
  processes().run({{"git", "apply", sandbox().home() / "work.patch"}});
  QA_WITNESS("the work can be recovered", sandbox().read("notes.txt"), Eq("old\n" + work + "\n"));
}

}  // namespace
}  // namespace qa
