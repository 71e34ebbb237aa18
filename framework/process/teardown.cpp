// Ends the processes of a sandbox, and accounts for each.
#include <algorithm>

#include <fmt/core.h>

#include "base/mutants.h"
#include "process/census.h"
#include "process/pidfd.h"
#include "process/processes_state.h"

namespace qa {
namespace {

constexpr int kFreezeAttempts = 100;

struct Orphans {
  std::vector<ProcessInfo> strays;
  std::vector<ProcessInfo> allowed;
};

bool IsAllowed(const ProcessInfo& process, const std::vector<ProcessInfo>& census,
               const std::vector<std::string>& allowed) {
  const auto is_named = [&](const std::string& text) {
    return process.command_line.find(text) != std::string::npos;
  };
  if (std::ranges::any_of(allowed, is_named)) return true;
  const auto parent = std::ranges::find(census, process.parent, &ProcessInfo::pid);
  return parent != census.end() && IsAllowed(*parent, census, allowed);
}

Orphans FindOrphans(const KeeperClient& keeper, const std::vector<std::string>& allowed) {
  const std::vector<ProcessInfo> census = TakeCensus(keeper.pid());
  Orphans orphans;
  for (const ProcessInfo& process : census) {
    if (!IsAlive(process)) continue;
    (IsAllowed(process, census, allowed) ? orphans.allowed : orphans.strays).push_back(process);
  }
  return orphans;
}

void AwaitStrays(KeeperClient& keeper, const std::vector<std::string>& allowed, Waiter& waiter) {
  const Descriptor idle = keeper.when_idle();
  const auto none_left = [&] {
    if (IsReadable(idle.get())) return true;
    if (allowed.empty()) return false;
    const Orphans orphans = FindOrphans(keeper, allowed);
    return orphans.strays.empty() && !orphans.allowed.empty();
  };
  Wait wait{.ready = none_left, .descriptors = {idle.get()}, .timeout = Processes::kOrphanGrace};
  std::vector<Descriptor> pidfds;
  if (!allowed.empty()) {
    for (const ProcessInfo& stray : FindOrphans(keeper, allowed).strays) {
      wait.descriptors.push_back(pidfds.emplace_back(OpenPidfd(stray.pid)).get());
    }
  }
  std::ignore = waiter.briefly(wait);
}

// After their grace they are frozen, so that the census cannot miss one that keeps forking.
void AccountForOrphans(KeeperClient& keeper, const std::vector<std::string>& allowed,
                       Waiter& waiter, Receipt& receipt) {
  if (keeper.idle()) return;
  AwaitStrays(keeper, allowed, waiter);
  for (int attempt = 0; attempt < kFreezeAttempts; ++attempt) {
    if (keeper.idle()) return;
    keeper.ask({{{"do", "freeze"}}});
    Orphans orphans = FindOrphans(keeper, allowed);
    if (orphans.strays.empty() && orphans.allowed.empty()) continue;
    receipt.survivors = std::move(orphans.strays);
    receipt.allowed = std::move(orphans.allowed);
    return;
  }
  receipt.survivors = {{.command_line = "[a process that changes its pid too fast to be named]"}};
}

}  // namespace

void Processes::State::stop_owned(Receipt& result) const {
  std::vector<const ProcessHandle*> running;
  const auto add = [&](const ProcessHandle& handle) {
    if (handle.ended() || std::ranges::count(running, handle.pid, &ProcessHandle::pid)) return;
    running.push_back(&handle);
    result.stopped.push_back(handle.name);
  };
  for (const auto& process : spawned) add(process->state_->handle);
  for (const ProcessHandle& handle : adopted) add(handle);
  StopAll(running, waiter);
}

void Processes::State::end_processes(Receipt& result) try {
  stop_owned(result);
  AccountForOrphans(*keeper, allowed_orphans, waiter, result);
  if (isolation.tier == Tier::kLandlock) update_limitations();
  if (!limitation.empty()) waiter.timeline().record({"sandbox", "limitation", limitation});
  if (has_fatal_limitation)
    result.findings.push_back({Outcome::kUntested, Layer::kHarness, limitation});
  result.removed = keeper->finish();
} catch (const HarnessError& error) {
  result.findings.push_back(
      {Outcome::kUntested, Layer::kHarness,
       fmt::format("process cleanup could not be verified: {}", error.what())});
}

void Processes::State::record_orphans(std::vector<ProcessInfo>& orphans, const char* kind) const {
  Timeline& timeline = waiter.timeline();
  for (ProcessInfo& orphan : orphans) {
    orphan.command_line = timeline.redactor().text(orphan.command_line);
    timeline.record({"process:" + NameOf(orphan), kind, Excerpt(orphan.command_line), orphan});
  }
}

Receipt Processes::teardown() {
  Mutates(kProcessIsLeft);
  if (state_->receipt) return *state_->receipt;
  Receipt receipt;
  state_->end_processes(receipt);
  for (const auto& process : state_->spawned) {
    Streams& streams = process->state_->streams;
    streams.finish();
    if (std::string fault = streams.fault(); !fault.empty()) {
      receipt.findings.push_back({Outcome::kUntested, Layer::kHarness, std::move(fault)});
    }
  }
  state_->record_orphans(receipt.survivors, "survivor");
  state_->record_orphans(receipt.allowed, "orphan");
  const std::vector<Finding> changes = state_->protected_files.changes(state_->sandbox.root());
  receipt.findings.insert(receipt.findings.end(), changes.begin(), changes.end());
  state_->receipt = receipt;
  return receipt;
}

}  // namespace qa
