// One attempt at one scenario, from its start record to its result. A front end creates it, runs
// the scenario inside guarded(), and calls finish(). What the scenario calls finds it as current().
// Test thread only.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "attempt/assignment.h"
#include "attempt/ledger.h"
#include "attempt/mutation.h"
#include "attempt/stage.h"
#include "qa/scenario_waiter.h"
#include "sandbox/lease.h"

namespace qa {

// A part of a scenario that has a stage to itself, such as one side of a comparison.
struct Scene {
  Target target;
  std::string label;  // Goes before the names of its witnesses and the causes of its findings.
  // The target is only a yardstick, so its failure leaves the scenario UNTESTED.
  bool yardstick = false;
  // It repeats an earlier scene, so its witnesses are kept only if it has a finding.
  bool repetition = false;
};

class Attempt {
 public:
  // For a front end.

  // Becomes current(). What goes wrong from here on is a finding, and is not thrown.
  Attempt(const Assignment& assignment, const LaneContext& lane, ShowFinding show);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt();

  // Runs a part of the scenario. What it throws is reported, and ends the scenario.
  void guarded(const std::function<void()>& part);
  bool ended() const { return ended_; }
  // A finding that the front end made and has shown itself.
  void adopt(Finding finding, bool ended_the_scenario);
  // Tears down, judges and stores the result.
  const Result& finish();
  std::filesystem::path folder() const { return ledger_.folder(); }
  // Without the secrets that the current attempt knows, or else those of the environment.
  static std::string Redacted(std::string text);

  // For what a scenario calls.

  // Throws HarnessError outside a scenario.
  static Attempt& current();
  [[noreturn]] static void Skip(const std::string& reason_and_cure);

  const Assignment& assignment() const { return assignment_; }
  const LaneContext& lane() const { return lane_; }
  // The shell command that runs it again.
  const std::string& rerun() const { return ledger_.draft().rerun; }
  ScenarioWaiter& waiter();
  // The stage of the scene that is playing; otherwise the first, on the scenario's own target.
  Stage& stage() { return playing().stage; }
  // The agents on that stage.
  const std::vector<const Agent*>& get_agents() { return playing().agents; }
  // Another target on that stage, with those of the scenario's needs that it has.
  Agent& add_agent(const std::string& target);
  // Runs `body` on a new stage, which is then judged and removed. If the scene ends the scenario,
  // its stage stays until finish(). Returns whether it had no finding.
  bool play(const Scene& scene, const std::function<void()>& body);
  // Runs `action` once all has been torn down. What it throws or reports is a finding.
  void after_teardown(std::function<void(bool passing)> action);

  // By default it is shown at the scenario's own place.
  void report(Finding finding, const std::optional<SourcePlace>& place = {});
  // Keeps it in the result, and no more; attempt/witnessing.h also judges it.
  void keep(WitnessRecord witness);
  void observe(const std::string& name, Json value);
  const Json& sections() const { return ledger_.draft().sections; }
  void set_section(const std::string& name, Json section);
  void note_obstacle(Obstacle obstacle) { ledger_.draft().obstacle = obstacle; }
  // The harness itself went online for the scenario.
  void note_host_network() { ledger_.draft().isolation["network"] = "host"; }

  // Applies the lane's known defects for this target or release candidate.
  void expect_defects_of(const std::string& subject, const std::string& version);
  // Adds to what is expected a defect that came to light in the scenario.
  void expect_defect(const std::string& cause, const std::string& reason);
  void expect_no_defect() { ledger_.expect_no_defect(); }

 private:
  // A stage, and the agents on it.
  struct Set {
    Set(const std::optional<Target>& target, Attempt& attempt);
    ~Set();

    Stage stage;
    std::vector<const Agent*> agents;
  };

  void begin();
  void check_reach();
  void watch_stages(Waiter& waiting);
  Set& playing();
  std::string labelled(const std::string& text) const;
  // What the agents did not load, or what broke once they had.
  std::vector<Finding> find_load_failures(const Set& set) const;
  void report_likely_causes(Finding& finding);
  std::optional<std::string> try_report_likely_causes(Finding& finding);
  std::string build_hint(const Finding& finding);
  void add(Finding finding, const std::optional<SourcePlace>& place = {});
  void add_harness_error(const std::string& cause);
  void check_ending(Set& set);
  void close(Set& set);
  void doubt_what_was_not_seen();

  const Assignment& assignment_;
  const LaneContext& lane_;
  bool ended_ = false;
  bool used_agent_ = false;
  std::vector<std::function<void(bool)>> after_teardown_;
  Mutation mutation_;
  // Destroyed in reverse: the stages use all that is above them.
  Ledger ledger_;
  std::optional<ScenarioWaiter> waiter_;
  std::deque<Lease> leases_;
  std::list<Set> sets_;
  std::optional<Scene> scene_;  // Its stage is the last.
};

}  // namespace qa
