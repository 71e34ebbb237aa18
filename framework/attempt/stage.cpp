#include "attempt/stage.h"

#include <fmt/core.h>

#include "agent/contain.h"
#include "agent/side_requests.h"
#include "attempt/stepping.h"
#include "drivers/drivers.h"
#include "process/containment.h"
#include "wait/remote.h"

namespace qa {
namespace {

Containment ContainmentFor(const std::optional<Target>& target, const Installation& installation,
                           Network network) {
  Containment containment{.keeper = installation.keeper(), .network = network};
  if (target) Contain(*target, containment);
  return containment;
}

std::vector<Finding> AsFindings(const std::vector<mock::Violation>& violations) {
  std::vector<Finding> findings;
  for (const mock::Violation& violation : violations) {
    const mock::Blame blame = violation.blame();
    const Layer layer = blame == mock::Blame::kAgent    ? Layer::kProduct
                        : blame == mock::Blame::kScript ? Layer::kScenario
                                                        : Layer::kHarness;
    findings.push_back(
        {layer == Layer::kProduct ? Outcome::kFail : Outcome::kUntested, layer, violation.message});
  }
  return findings;
}

}  // namespace

Stage::Stage(const std::optional<Target>& target, const Installation& installation, Network network,
             Waiter& waiter, Sandbox::Keep keep)
    : waiter_(waiter),
      remote_(Remote::Of(waiter)),
      sandbox_(keep),
      processes_(sandbox_, waiter, ContainmentFor(target, installation, network)),
      provider_({.make_socket = [this] { return processes_.tcp_socket(); },
                 .on_journal =
                     [this](const mock::JournalEntry& entry) {
                       const std::string row =
                           "model:" +
                           (entry.conversation.empty() ? "unmatched" : entry.conversation);
                       waiter_.timeline().record(
                           {row, entry.kind, entry.summary, entry.detail, entry.at});
                       {
                         const std::scoped_lock lock(mutex_);
                         last_exchange_ =
                             fmt::format("{} {}: {}", row, entry.kind, Excerpt(entry.summary));
                       }
                       waiter_.notify();
                     }}) {
  if (remote_) StepThrough(provider_, *remote_);
  if (target) {
    // A client can name an MCP server to a running agent, which could not execute a tap shown
    // later.
    if (processes_.isolation().tier == Tier::kLandlock) processes_.show(installation.tap());
    agent_.emplace(*target, DriverOf(*target), sandbox_, processes_, provider_.url());
    AnswerSideRequests(*target, provider_);
  }
}

Agent& Stage::agent() {
  if (!agent_) throw HarnessError("this scenario runs without a target, so it has no agent");
  return *agent_;
}

Agent& Stage::add_agent(const Target& target) {
  Containment more;
  Contain(target, more);
  processes_.contain(more);
  return added_agents_.emplace_back(target, DriverOf(target), sandbox_, processes_,
                                    provider_.url());
}

std::vector<Finding> Stage::violations() const { return AsFindings(provider_.violations()); }
std::vector<Finding> Stage::unused_steps() const { return AsFindings(provider_.unused_steps()); }

void Stage::excuse(Finding& finding) const {
  if (finding.outcome != Outcome::kFail) return;
  if (remote_ && remote_->has_posted()) {
    finding = {Outcome::kUntested, Layer::kScenario,
               "after a chat message from the live page: " + finding.cause};
  } else if (const std::string limitation = processes_.get_tier_limitation(); !limitation.empty()) {
    finding = {Outcome::kUntested, Layer::kHarness, limitation + "\n  Then " + finding.cause};
  }
}

std::string Stage::describe() const {
  const int requests = provider_.request_count();
  const std::scoped_lock lock(mutex_);
  return requests == 0
             ? "the model got no request"
             : fmt::format("the model got {} requests; last came {}", requests, last_exchange_);
}

Receipt Stage::close() {
  Receipt receipt = processes_.teardown();
  provider_.stop();
  if (remote_) NoteTheUsersPart(*remote_);
  if (agent_) std::ranges::move(agent_->store_transcripts(), std::back_inserter(receipt.findings));
  return receipt;
}

}  // namespace qa
