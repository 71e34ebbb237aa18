// The body of a skill, which a model is sent only on demand.
#include "qa/scenario.h"
#include "qa/templates.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace testing;

void LoadSkill(const std::string& name, const std::string& body) {
  const std::filesystem::path folder = Scenario::sandbox().root() / name;
  Scenario::sandbox().write(folder / "SKILL.md",
                            "---\nname: " + name + "\ndescription: For tests\n---\n" + body + "\n");
  Scenario::agent().load_skill(folder);
}

QA_SCENARIO(Task, SkillsBodyReachesTheModelWhenInvoked,
            .needs = {"skill", "skill_prompt", "threads"}) {
  const std::string name = token("skill");
  const std::string body = token("body");
  LoadSkill(name, body);
  const std::string prompt = token("plain");
  auto& plain = mock().conversation("plain", FirstPrompt(prompt)).then(Say("no"));
  auto& invoking = mock().conversation("invoking").then(Say("yes"));
  Connection connection = Connection::Stdio(agent());

  connection.start().run(FromTemplate(agent(), "skill_prompt", {{"name", name}}));
  connection.start().run(prompt);
  connection.close();

  QA_WITNESS("a prompt that invokes the skill brings its body",
             invoking.last_request().mentions(body), IsTrue());
  QA_WITNESS("a plain one in another conversation does not", plain.last_request().mentions(body),
             IsFalse());
}

QA_SCENARIO(Task, SkillsBodyReachesTheChildThatIsGivenIt, .needs = {"skill", "child_skill"}) {
  const std::string name = token("skill");
  const std::string body = token("body");
  const std::string prompt = token("prompt");
  const std::string task = token("task");
  LoadSkill(name, body);
  agent().use("child_skill", {{"name", name}});
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& child = mock().conversation("child", FirstPrompt(task)).then(target().answer("read"));
  parent.then(target().delegate(task)).then(Say("done"));

  agent().run(prompt);

  QA_WITNESS("the child's model gets the body", child.last_request().mentions(body), IsTrue());
  QA_WITNESS("the parent's does not", parent.last_request().mentions(body), IsFalse());
}

}  // namespace
}  // namespace qa
