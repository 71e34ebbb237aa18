// A child's isolated work on its way back into the checkout.
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace testing;

class TaskMerge : public Scenario {
 protected:
  // Returns once the child has changed its copy, and is about to answer.
  Turn& start_child(const Steps& afterwards) {
    const std::string prompt = token("prompt");
    const std::string task = token("task");
    sandbox().write("notes.txt", "old\n");
    processes().run({{"sh", "-c", "git init -q && git add . && git commit -qm first"}});
    auto& parent = mock().conversation("parent", FirstPrompt(prompt));
    auto& child = mock().conversation("child", FirstPrompt(task));
    parent.then(target().delegate(task)).then(afterwards).then(Say("done").repeated());
    child.then(target().shell("echo " + work_ + " > notes.txt"));
    child.then(target().answer("edited").after(answering_));
    Turn& turn = agent().start(prompt);
    wait_for_held(answering_);
    return turn;
  }

  const std::string work_ = token("work");
  Gate& answering_ = mock().gate("answering");
};

QA_SCENARIO_F(TaskMerge, IsolatedWorkArrivesWhenTheChildEnds,
              .needs = {"shell", "worktree_merge"}) {
  Turn& turn = start_child({});
  QA_WITNESS("until then the checkout is untouched", sandbox().read("notes.txt"), Eq("old\n"));

  answering_.open();
  turn.finish();

  QA_WITNESS("then it has the work", sandbox().read("notes.txt"), Eq(work_ + "\n"));
}

QA_SCENARIO_F(TaskMerge, ConflictLeavesTheParentsFileAndAPatch,
              .needs = {"shell", "worktree_merge"}) {
  const std::string own = token("own") + "\n";
  Turn& turn = start_child({target().call("export_work")});

  sandbox().write("notes.txt", own);
  answering_.open();
  turn.finish();

  QA_WITNESS("the parent's file is as it was", sandbox().read("notes.txt"), Eq(own));
  QA_WITNESS("a patch has the child's work", sandbox().read(sandbox().home() / "work.patch"),
             HasSubstr("-old\n+" + work_));
}

}  // namespace
}  // namespace qa
