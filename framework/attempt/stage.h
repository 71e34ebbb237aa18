// One sandbox with its processes, its scripted model and its agent.
#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "process/containment.h"
#include "qa/agent.h"
#include "qa/mock/provider.h"
#include "target/catalog.h"

namespace qa {

class Remote;

class Stage {
 public:
  Stage(const std::optional<Target>& target, const Installation& installation, Network network,
        Waiter& waiter, Sandbox::Keep keep = Sandbox::Keep::kNever);

  Sandbox& sandbox() { return sandbox_; }
  Processes& processes() { return processes_; }
  mock::Provider& provider() { return provider_; }
  bool has_agent() const { return agent_.has_value(); }
  // Throws HarnessError if there is no target.
  Agent& agent();
  Agent& add_agent(const Target& target);
  // Why a wait for the agent is hopeless; empty if it is not.
  std::string trouble() const { return agent_ ? agent_->trouble() : ""; }

  std::vector<Finding> violations() const;
  std::vector<Finding> unused_steps() const;
  // Once the user has written in the chat from the live page, no failure is the product's.
  void excuse(Finding& finding) const;
  // What its model last did.
  std::string describe() const;

  // Ends every process and the model, and stores the agent's transcripts.
  Receipt close();

 private:
  Waiter& waiter_;
  std::shared_ptr<Remote> remote_;  // Null unless the live page started the scenario.
  Sandbox sandbox_;
  Processes processes_;
  std::string last_exchange_;
  mutable std::mutex mutex_;  // For last_exchange_.
  mock::Provider provider_;
  std::optional<Agent> agent_;
  std::list<Agent> added_agents_;
};

}  // namespace qa
