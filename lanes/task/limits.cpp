// Children that must not start.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

QA_SCENARIO(Task, UnknownKindOfChildIsRefused, .needs = {"child_kinds", "transcripts"}) {
  const std::string prompt = token("prompt");
  const std::string kind = token("kind");
  const std::string never_done = token("never-done");
  const std::string task = token("task");
  const std::string answer = token("answer");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  auto& refused = mock()
                      .conversation("refused", FirstPrompt(never_done))
                      .then(target().answer("no").optional());
  mock().conversation("control", FirstPrompt(task)).then(target().answer(answer));
  parent.then(target().call("delegate_to_kind", {{"kind", kind}, {"task", never_done}}).unchecked())
      .then(target().delegate(task))
      .then(Say("done"));

  const std::string session = agent().run(prompt).session();

  QA_WITNESS("the refusal names the kind", agent().results(parent).at(0).text, HasSubstr(kind));
  QA_WITNESS("no model request came for it", refused.request_count(), Eq(0));
  QA_WITNESS("only the control started", agent().children_of(session),
             ElementsAre(Field(&Transcript::replies, ElementsAre(answer))));
}

QA_SCENARIO(Task, ChildLimitRefusesUntilOneIsClosed, .needs = {"child_limit", "delegate"}) {
  agent().use("child_limit", {{"count", 1}});
  const std::string prompt = token("prompt");
  const std::vector<std::string> tasks = {token("first"), token("extra"), token("later")};
  const std::string answer = token("answer");
  Gate& occupied = mock().gate("occupied");
  Gate& slot_is_taken = mock().gate("slot is taken");
  auto& parent = mock().conversation("parent", FirstPrompt(prompt));
  mock().conversation("first", FirstPrompt(tasks[0])).then(Say("never sent").after(occupied));
  auto& extra = mock().conversation("extra", FirstPrompt(tasks[1])).then(Say("no").optional());
  mock().conversation("later", FirstPrompt(tasks[2])).then(target().answer(answer));
  parent.then(target().call("start_child", {{"task", tasks[0]}}))
      .then(target().call("start_child", {{"task", tasks[1]}}).after(slot_is_taken))
      .then(target().call("close_child"))
      .then(target().delegate(tasks[2]))
      .then(Say("done"));

  Turn& turn = agent().start(prompt);
  wait_for_held(occupied);
  slot_is_taken.open();
  turn.finish();

  const ActionResult refusal = agent().results(parent).at(1);
  QA_WITNESS("one more is refused", refusal, Property(&ActionResult::failed, true));
  QA_WITNESS("the model is told of the limit", target().says("limit", refusal.text), IsTrue());
  QA_WITNESS("that child never runs", extra.request_count(), Eq(0));
  QA_WITNESS("closing one freed the slot", parent.tool_results().back(), HasSubstr(answer));
}

const Cases<int> kDepths = {{"one", 1}, {"two", 2}};

// An agent may withhold the tool from the deepest child, or refuse its call.
QA_SCENARIO_P(Task, DepthLimitAllowsExactlyThatDepth, kDepths, .needs = {"depth_limit"}) {
  agent().use("depth_limit", {{"depth", param()}});
  const std::string prompt = token("prompt");
  const std::string answer = token("answer");
  std::vector levels = {&mock().conversation("parent", FirstPrompt(prompt))};
  for (int depth = 1; depth <= param(); ++depth) {
    const std::string task = token("task");
    levels.back()
        ->then(target().delegate(task))
        .then(depth == 1 ? Say("done") : target().answer("back"));
    levels.push_back(&mock().conversation(task, FirstPrompt(task)));
  }
  const std::string too_deep = token("too-deep");
  auto& beyond =
      mock().conversation("beyond", FirstPrompt(too_deep)).then(target().answer("no").optional());
  levels.back()
      ->then(target().call("delegate", {{"task", too_deep}}).unchecked())
      .then(target().answer(answer));

  agent().run(prompt);

  QA_WITNESS("the deepest child answered", levels.at(param() - 1)->last_request().mentions(answer),
             IsTrue());
  QA_WITNESS("its own attempt to nest got a reply", agent().results(*levels.back()),
             ElementsAre(Field(&ActionResult::text, Not(IsEmpty()))));
  QA_WITNESS("and started nothing", beyond.request_count(), Eq(0));
}

}  // namespace
}  // namespace qa
