// What a daemon and its agents cost, against the oracle or against another way to run them.
#include "qa/daemon.h"

#include <csignal>
#include <list>

#include "qa/cost.h"
#include "qa/scenario.h"

namespace qa {
namespace {

using namespace std::chrono_literals;
using namespace testing;
using Parts = ScenarioParts;

// A parent whose children wait for their model, and so all stay alive, until finish().
class Parent {
 public:
  explicit Parent(Daemon& daemon) : thread_(daemon.connect(name_).start()) {}

  // Returns the moment at which the first of them asked its model.
  Moment add_children(int count) {
    const std::string task = Parts::token("task");
    Parts::mock().conversation(task, FirstPrompt(task)).then(Say(answer_).after(gate_).repeated());
    Steps starts;
    for (int child = 0; child < count; ++child)
      starts.push_back(Parts::target().call("start_child", {{"task", task}}));
    model_.then(Batch(starts)).then(Say("started"));
    thread_.run(name_);
    Parts::wait_for_held(gate_, children_ += count);
    return {"model:" + task, "request"};
  }

  // The model's answer, as the parent heard it from a child.
  void finish() {
    gate_.open();
    model_.then(Parts::target().call("await_child")).then(Say("done"));
    thread_.run(name_);
    QA_WITNESS("a child answered its parent", model_.tool_results(), Contains(HasSubstr(answer_)));
  }

 private:
  const std::string name_ = Parts::token("parent");
  const std::string answer_ = Parts::token("answer");
  Gate& gate_ = Parts::mock().gate(name_);
  mock::Conversation& model_ = Parts::mock().conversation(name_, FirstPrompt(name_));
  Thread thread_;
  int children_ = 0;
};

QA_SCENARIO(Cost, IdleDaemonAndEachFurtherChild,
            .needs = {"daemon", "background_child", "child_limit"}, .timeout = 10min,
            .alone = true) {
  Measure({{.run = [](Sample& sample) {
    agent().use("child_limit", {{"count", 4}});
    Daemon daemon(agent());
    daemon.start();
    daemon.connect().loaded();
    sample.footprint("idle");
    Parent parent(daemon);
    const Moment cold = sample.mark("cold");
    sample.latency("cold first child", cold, parent.add_children(1));
    const Footprint one = sample.footprint("1 child");
    parent.add_children(1);
    sample.footprint("2 children");
    parent.add_children(2);
    sample.add("each further child pss", (sample.footprint("4 children").pss_mib - one.pss_mib) / 3,
               "MiB");
    Parent second(daemon);
    const Moment warm = sample.mark("warm");
    sample.latency("warm first child", warm, second.add_children(1));
    second.finish();
    daemon.signal(SIGKILL);  // A stop would wait for the children that are held.
  }}});
}

void FourParentsOfFourChildren(Sample& sample, bool share_a_daemon) {
  std::list<Daemon> daemons;
  std::list<Parent> parents;
  for (int count = 1; count <= 4; ++count) {
    if (daemons.empty() || !share_a_daemon) {
      Agent& own = Parts::add_agent(Parts::target().name());
      own.move_home(Parts::sandbox().root() / std::to_string(count));
      own.use("child_limit", {{"count", 4}});
      daemons.emplace_back(own).start();
    }
    parents.emplace_back(daemons.back()).add_children(4);
    if (count != 3) sample.footprint(std::to_string(count) + " x 4");
  }
  parents.back().finish();
  for (Daemon& daemon : daemons) daemon.signal(SIGKILL);
}

QA_SCENARIO(Cost, SharedDaemonAgainstOneEach,
            .needs = {"daemon", "background_child", "child_limit"}, .timeout = 15min,
            .alone = true) {
  Measure({{"shared", [](Sample& sample) { FourParentsOfFourChildren(sample, true); }},
           {"one each", [](Sample& sample) { FourParentsOfFourChildren(sample, false); }}},
          {.builds = Builds::kTargetOnly});
}

QA_SCENARIO(Cost, ReattachAfterACrash, .needs = {"daemon"}, .timeout = 10min, .alone = true) {
  Measure({{.run = [](Sample& sample) {
    const std::string answer = token("answer");
    mock().conversation("main").then(Say(answer));
    Daemon daemon(agent());
    daemon.start();
    Thread before = daemon.connect("before").start();
    before.run("start");
    daemon.signal(SIGKILL);

    const Moment crash = sample.mark("crash");
    daemon.start();
    Thread after = daemon.connect("after").resume(before.id());
    sample.latency("reattach", crash, sample.mark("attached"));

    QA_WITNESS("the history is back", after.read().replies, ElementsAre(answer));
  }}});
}

QA_SCENARIO(Cost, IdleUnloadAddsAtMostFivePercentOfMemory, .needs = {"daemon", "idle_unload"},
            .timeout = 10min, .alone = true) {
  const auto run = [](Sample& sample) {
    const std::string answer = token("answer");
    mock().conversation("main").then(Say(answer).repeated());
    Daemon daemon(agent());
    daemon.start();
    Connection connection = daemon.connect();
    std::vector<Thread> threads = {connection.start(), connection.start(), connection.start(),
                                   connection.start()};
    for (Thread& thread : threads) QA_WITNESS("a turn ran", thread.run("start").answer, Eq(answer));
    const Footprint loaded = sample.footprint("loaded");

    for (Thread& thread : threads) thread.leave();
    for (Thread& thread : threads) thread.wait_for_unload();

    QA_WITNESS("none is loaded", connection.loaded().size(), Eq(0U));
    sample.add("given back pss", loaded.pss_mib - sample.footprint("unloaded").pss_mib, "MiB");
  };
  Measure({{.run = run}}, {.builds = Builds::kTargetOnly});
}

}  // namespace
}  // namespace qa
