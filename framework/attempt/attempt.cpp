#include "attempt/attempt.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "agent/acknowledged_results.h"
#include "agent/identity.h"
#include "agent/plugins.h"
#include "agent/warm_caches.h"
#include "attempt/crlf_failure.h"
#include "attempt/last_words.h"
#include "attempt/pause.h"
#include "attempt/record.h"
#include "attempt/stage_mutants.h"
#include "attempt/unawaited.h"
#include "base/absence.h"
#include "process/containment.h"
#include "qa/mock/internal/hooks.h"

namespace qa {
namespace {

constexpr std::size_t kLargestStoredValue = std::size_t{64} << 10;

Attempt* current_attempt = nullptr;

// Secrets are masked first: a cut could leave the beginning of one.
Json Storable(Json value, Timeline& timeline) {
  if (Dump(value).size() <= kLargestStoredValue) return value;
  return Excerpt(Dump(timeline.redactor().json(std::move(value))), kLargestStoredValue);
}

}  // namespace

Attempt::Set::Set(const std::optional<Target>& target, Attempt& attempt)
    : stage(target, attempt.lane_.catalog.installation(), attempt.assignment_.network,
            attempt.waiter(), Sandbox::Keep::kIfAsked) {
  if (!target) return;
  agents.push_back(&stage.agent());
  mock::internal::HoldRequests(
      stage.provider(), std::bind_front(&Plugins::hold_during_start_up, &stage.agent().plugins()));
  SeedCaches(stage.agent(), attempt.lane_.run.cache);
}

// The agents go before the provider, whose thread uses them.
Attempt::Set::~Set() { stage.provider().stop(); }

Attempt::Attempt(const Assignment& assignment, const LaneContext& lane, ShowFinding show)
    : assignment_(assignment), lane_(lane), ledger_(assignment, lane, std::move(show)) {
  current_attempt = this;
  guarded([this] { begin(); });
  Absences().clear();
  GetAcknowledgedResults().clear();
}

Attempt::~Attempt() { current_attempt = nullptr; }

Attempt& Attempt::current() {
  if (current_attempt == nullptr)
    throw HarnessError("no scenario is running; this works only inside QA_SCENARIO");
  return *current_attempt;
}

std::string Attempt::Redacted(std::string text) {
  if (current_attempt == nullptr || !current_attempt->waiter_)
    return mock::Redactor().text(std::move(text));
  return current_attempt->waiter().timeline().redactor().text(std::move(text));
}

void Attempt::Skip(const std::string& reason_and_cure) {
  throw Halt{{Outcome::kSkipped, Layer::kHarness, reason_and_cure}};
}

void Attempt::begin() {
  watch_stages(waiter_.emplace(ledger_.open(), assignment_.timeout,
                               [this] { return sets_.empty() ? "" : WhyStalled(stage()); }));
  check_reach();
  if (assignment_.target) {
    TargetRecord& target = ledger_.draft().target;
    target = Identify(*assignment_.target, lane_.catalog.installation(), lane_.run, waiter());
    expect_defects_of(target.name, target.version);
  }
  for (const std::string& lock : assignment_.locks) leases_.emplace_back(lock, waiter());
  PlayMutantsOn(sets_.emplace_back(assignment_.target, *this).stage);
  const Isolation& isolation = stage().processes().isolation();
  if (assignment_.needs_namespaces && isolation.tier != Tier::kNamespaces)
    Skip("it needs the isolation tier \"namespaces\": " + isolation.why);
  if (assignment_.needs_confinement && isolation.tier == Tier::kReaper)
    Skip("it needs an isolation tier that confines the agent: " + isolation.why);
}

// A request off the script ends any wait, and so does an MCP message that can never arrive.
void Attempt::watch_stages(Waiter& waiting) {
  waiting.describe_with([this] { return sets_.empty() ? "" : sets_.back().stage.describe(); });
  waiting.guard_with([this]() -> std::optional<Finding> {
    for (const Set& set : sets_) {
      if (const auto found = set.stage.violations(); !found.empty()) return found.front();
      for (const Agent* agent : set.agents) {
        if (auto found = agent->plugins().find_corrupted_message()) return found;
      }
    }
    return std::nullopt;
  });
}

void Attempt::check_reach() {
  const std::string& gap = assignment_.out_of_reach;
  if (!gap.empty())
    Skip(assignment_.target ? gap + ". " + CureForLack(assignment_, lane_.catalog) : gap);
  if (!assignment_.target) return;
  if (!assignment_.target->runnable()) note_obstacle(Obstacle::kNamedTargetMissing);
  if (const std::string missing = assignment_.target->missing(); !missing.empty()) Skip(missing);
}

ScenarioWaiter& Attempt::waiter() {
  if (!waiter_) throw HarnessError("the scenario has no evidence folder");
  return *waiter_;
}

Attempt::Set& Attempt::playing() {
  if (sets_.empty()) throw HarnessError("the scenario has no sandbox");
  return scene_ ? sets_.back() : sets_.front();
}

Agent& Attempt::add_agent(const std::string& target) {
  const Target bare = lane_.catalog.load(target);
  std::vector<std::string> needs = assignment_.needs;
  std::erase_if(needs, [&](const std::string& need) { return !bare.has(need); });
  const Target other = bare.with(needs);
  if (!other.missing().empty()) Skip(other.missing());
  Agent& agent = stage().add_agent(other);
  playing().agents.push_back(&agent);
  return agent;
}

bool Attempt::play(const Scene& scene, const std::function<void()>& body) {
  if (scene_) throw HarnessError("comparisons and measurements cannot be nested");
  Result& result = ledger_.draft();
  const std::size_t earlier_findings = result.findings.size();
  const std::size_t earlier_witnesses = result.witnesses.size();
  waiter().timeline().record({"scenario", "scene", scene.label});
  Set& set = sets_.emplace_back(scene.target, *this);
  scene_ = scene;
  if (!scene.yardstick) PlayMutantsOn(set.stage);
  body();
  check_ending(set);
  close(set);
  scene_.reset();
  sets_.pop_back();
  const bool clean = result.findings.size() == earlier_findings;
  if (clean && scene.repetition) result.witnesses.resize(earlier_witnesses);
  return clean;
}

std::string Attempt::labelled(const std::string& text) const {
  return scene_ ? scene_->label + ": " + text : text;
}

void Attempt::guarded(const std::function<void()>& part) {
  Finding finding;
  try {
    part();
    return;
  } catch (const Halt& halt) {
    finding = halt.finding;
  } catch (const InputError& error) {
    finding = {Outcome::kUntested, Layer::kScenario, error.what()};
  } catch (const std::exception& error) {
    ended_ = true;
    finding = {Outcome::kUntested, Layer::kHarness, error.what()};
    std::ignore = try_report_likely_causes(finding);
    return add_harness_error(finding.cause);
  }
  ended_ = true;
  report(std::move(finding));
}

void Attempt::adopt(Finding finding, bool ended_the_scenario) {
  ended_ = ended_ || ended_the_scenario;
  ledger_.adopt(std::move(finding));
}

void Attempt::after_teardown(std::function<void(bool)> action) {
  after_teardown_.push_back(std::move(action));
}

std::vector<Finding> Attempt::find_load_failures(const Set& set) const {
  std::vector<Finding> failures;
  for (const Agent* agent : set.agents)
    std::ranges::move(agent->plugins().failures(ledger_.draft().witnesses),
                      std::back_inserter(failures));
  return failures;
}

// It handles every error, so none may escape it: one that arises here is a finding of its own.
void Attempt::report(Finding finding, const std::optional<SourcePlace>& place) {
  const std::optional<std::string> error = try_report_likely_causes(finding);
  add(std::move(finding), place);
  if (error) add_harness_error(*error);
}

// Returns the error that arose, if one did.
std::optional<std::string> Attempt::try_report_likely_causes(Finding& finding) {
  try {
    report_likely_causes(finding);
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  }
}

// An agent whose cassette is stale, whose real provider is down, or whose plugin the scenario
// misnamed, is not to blame for what follows: `finding` is then replaced.
void Attempt::report_likely_causes(Finding& finding) {
  for (const Set& set : sets_) {
    const std::vector<Finding> found = set.stage.violations();
    if (finding.outcome == Outcome::kFail && !found.empty() &&
        found[0].outcome == Outcome::kUntested) {
      finding = found[0];
    }
    for (const Agent* agent : set.agents) {
      if (finding.outcome == Outcome::kFail) finding = agent->plugins().slip().value_or(finding);
    }
  }
  // What the agent did not load is the likely cause of any other finding, and so comes first.
  if (ledger_.clean() && finding.outcome != Outcome::kSkipped && !sets_.empty()) {
    for (const Finding& failure : find_load_failures(playing())) {
      if (failure.outcome == Outcome::kFail) add(failure);
    }
  }
}

std::string Attempt::build_hint(const Finding& finding) {
  if (!ledger_.clean() || finding.outcome == Outcome::kSkipped || sets_.empty()) return "";
  try {
    // A path in any other finding is one that we used ourselves, outside the sandbox.
    if (finding.layer != Layer::kProduct) return stage().processes().explain_hidden("");
    return stage().processes().explain_hidden(finding.observed.empty() ? finding.cause
                                                                       : finding.observed) +
           LastWords(stage(), finding.cause);
  } catch (const std::exception& error) {
    return fmt::format("\n  its context cannot be read: {}", error.what());
  }
}

void Attempt::add(Finding finding, const std::optional<SourcePlace>& place) {
  if (!sets_.empty()) stage().excuse(finding);
  if (!sets_.empty() && finding.outcome == Outcome::kFail)
    finding = AttributeToCrlfScript(finding, ledger_.folder(), stage().sandbox().project());
  finding.cause = labelled(finding.cause);
  if (scene_ && scene_->yardstick && finding.outcome == Outcome::kFail)
    finding.outcome = Outcome::kUntested;
  const std::string hint = build_hint(finding);
  ledger_.add(std::move(finding), place.value_or(assignment_.place), hint);
}

// It gets no hint: this process failed, and the sandbox does not confine it.
void Attempt::add_harness_error(const std::string& cause) {
  ledger_.add({Outcome::kUntested, Layer::kHarness, labelled(cause)}, assignment_.place);
}

void Attempt::keep(WitnessRecord witness) {
  mutation_.note_witness();
  Timeline& timeline = waiter().timeline();
  witness.observed = Storable(std::move(witness.observed), timeline);
  timeline.record({"scenario",
                   "witness",
                   (witness.held ? "held: " : "failed: ") + witness.name,
                   {{"observed", witness.observed}, {"expected", witness.expected}}});
  witness.name = labelled(witness.name);
  ledger_.draft().witnesses.push_back(std::move(witness));
}

void Attempt::observe(const std::string& name, Json value) {
  Timeline& timeline = waiter().timeline();
  value = Storable(std::move(value), timeline);
  timeline.record({"scenario", "observation", name, {{"observed", value}}});
  ledger_.draft().observations.push_back({labelled(name), std::move(value)});
}

void Attempt::set_section(const std::string& name, Json section) {
  ledger_.draft().sections[name] = std::move(section);
}

void Attempt::expect_defects_of(const std::string& subject, const std::string& version) {
  ledger_.expect_defects_of(subject, version);
}

void Attempt::expect_defect(const std::string& cause, const std::string& reason) {
  ledger_.expect_defect(cause, reason);
}

void Attempt::check_ending(Set& set) {
  // Whenever a scenario ends early, its agent is cut short and steps are left over.
  const auto whole = [&] { return !ended_ && !ledger_.has(Outcome::kUntested); };
  const auto unawaited = whole() ? SettleUnawaited(set.stage, set.agents) : std::nullopt;
  for (const Finding& finding : set.stage.violations()) report(finding);
  for (const Agent* agent : set.agents) {
    for (const Finding& finding : agent->breaches()) report(finding);
  }
  if (!whole()) return;
  for (const Finding& finding : find_load_failures(set))
    finding.outcome == Outcome::kFail ? report(finding) : ledger_.doubt(finding);
  if (unawaited && unawaited->outcome == Outcome::kFail) report(*unawaited);
  if (unawaited && unawaited->outcome != Outcome::kFail) ledger_.doubt(*unawaited);
  for (const Finding& finding : set.stage.unused_steps()) report(finding);
}

void Attempt::close(Set& set) {
  Stage& closing = set.stage;
  if (closing.has_agent() && !(scene_ && scene_->yardstick))
    used_agent_ = used_agent_ || closing.processes().has_run(closing.agent().target().binary());
  // What an agent leaves when it is cut off after an expired wait is no product's failure.
  const bool cut_off = ledger_.has(Outcome::kUntested);
  const Receipt receipt = closing.close();
  AddReceipt(ledger_.draft(), closing, receipt);
  for (const Finding& finding : receipt.findings) add(finding);
  if (cut_off) return;
  for (const Agent* agent : set.agents) {
    for (const Finding& finding : agent->plugins().check_final_stdout()) add(finding);
  }
  if (closing.has_agent()) HarvestCaches(closing.agent(), lane_.run.cache);
  for (const ProcessInfo& survivor : receipt.survivors) {
    report({Outcome::kFail, Layer::kProduct,
            "a process outlived the scenario, and was killed: " + Excerpt(survivor.command_line)});
  }
}

void Attempt::doubt_what_was_not_seen() {
  const bool attached =
      assignment_.network == Network::kHost && waiter_ && waiter_->timeline().client_was_answered();
  if (assignment_.target && !used_agent_ && !attached) {
    ledger_.doubt(
        {Outcome::kUntested, Layer::kScenario,
         fmt::format("the scenario never started {}, so it witnessed nothing of it. If it "
                     "needs no agent, give it .runs = Runs::kWithoutTarget",
                     assignment_.target->name())});
  }
  if (Absences().empty()) return;
  ledger_.doubt({Outcome::kUntested, Layer::kScenario,
                 fmt::format("the scenario took something absent for empty: {}. If its absence is "
                             "what you mean, check that with exists() or the like",
                             Excerpt(fmt::to_string(fmt::join(Absences(), "; ")), 1000))});
}

const Result& Attempt::finish() {
  for (Set& set : sets_) guarded([&] { check_ending(set); });
  if (!sets_.empty() && (ledger_.has(Outcome::kFail) || ledger_.has(Outcome::kUntested)))
    guarded([this] { PauseIfAsked(stage(), waiter()); });
  for (Set& set : sets_) guarded([&] { close(set); });
  scene_.reset();
  Result& result = ledger_.draft();
  if (waiter_) {
    const Clock::duration taken = Clock::now() - waiter_->timeline().started_at();
    result.duration_ms = std::chrono::duration_cast<Duration>(taken).count();
    waiter_->timeline().flush();
    if (const std::string error = waiter_->timeline().write_error(); !error.empty())
      add_harness_error(error);
  }
  doubt_what_was_not_seen();
  ledger_.question_a_pass();
  for (const auto& action : after_teardown_) guarded([&] { action(ledger_.clean()); });
  leases_.clear();  // A mutant takes them again.
  guarded([&] {
    if (!ledger_.has_only_known_defects()) return;
    if (const auto vacuous = mutation_.examine(assignment_, lane_.run, result)) report(*vacuous);
  });
  return ledger_.close();
}

}  // namespace qa
