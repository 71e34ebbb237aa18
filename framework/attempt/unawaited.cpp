#include "attempt/unawaited.h"

#include <algorithm>

namespace qa {
namespace {

constexpr Duration kUnawaitedGrace = std::chrono::seconds(2);

bool HasEnded(const Process* process) { return process->exit().has_value(); }
bool HasFailed(const Process* process) { return !process->exit().value_or(Exit()).succeeded(); }
bool IsSilent(const Process* process) { return process->out().empty() && process->err().empty(); }

std::vector<const Process*> Unheeded(const std::vector<const Agent*>& agents) {
  std::vector<const Process*> processes;
  for (const Agent* agent : agents)
    std::ranges::copy(agent->unawaited(), std::back_inserter(processes));
  std::erase_if(processes, [](const Process* process) { return process->heeded(); });
  return processes;
}

}  // namespace

std::optional<Finding> SettleUnawaited(Stage& stage, const std::vector<const Agent*>& agents) {
  const std::vector<const Process*> processes = Unheeded(agents);
  if (processes.empty()) return std::nullopt;
  Waiter& waiter = stage.processes().waiter();
  const bool serving = waiter.timeline().client_was_answered();  // A server does not end by itself.
  const auto settled = [&] {
    return serving || stage.provider().held() > 0 || std::ranges::all_of(processes, HasEnded) ||
           std::ranges::any_of(processes, HasFailed);
  };
  std::ignore =
      waiter.briefly({.what = "the agent to end", .ready = settled, .timeout = kUnawaitedGrace});
  if (const auto failed = std::ranges::find_if(processes, HasFailed); failed != processes.end()) {
    return Finding{Outcome::kFail, Layer::kProduct,
                   "the agent failed, and nothing waited for it: " + (*failed)->describe()};
  }
  if (serving || stage.provider().request_count() > 0) return std::nullopt;
  const auto silent = std::ranges::find_if(processes, IsSilent);
  if (silent == processes.end()) return std::nullopt;
  return Finding{Outcome::kUntested, Layer::kScenario,
                 "the agent was started, but never seen to do anything. Wait for its turn, or for "
                 "a request of its own, before the witnesses: " +
                     (*silent)->describe()};
}

std::string WhyStalled(Stage& stage) {
  std::string trouble = stage.trouble();
  if (trouble.empty()) return trouble;
  const std::vector<const Process*> processes = Unheeded({&stage.agent()});
  if (processes.empty() && !stage.agent().unawaited().empty()) return "";
  // What an agent left running may yet bring what is awaited.
  const bool failed = processes.empty() || std::ranges::any_of(processes, HasFailed);
  return failed || stage.processes().census().empty() ? trouble : "";
}

}  // namespace qa
