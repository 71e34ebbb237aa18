#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "process/containment.h"
#include "process/handle.h"
#include "process/keeper_client.h"
#include "process/needs.h"
#include "process/protected_files.h"
#include "process/view.h"

namespace qa {

struct Processes::State {
  Sandbox& sandbox;
  Waiter& waiter;
  const Containment containment;
  const Network network = containment.network;
  std::atomic<bool> used_host_network = network == Network::kHost;
  Isolation isolation;
  ProtectedFiles protected_files;
  View view{sandbox.root()};
  Needs needs{view};
  // What the next command brings into the view.
  std::vector<std::filesystem::path> programs;
  std::vector<std::filesystem::path> mentioned;
  std::size_t links_shown = 0;  // How many of the sandbox's linked_outside().
  std::vector<std::unique_ptr<Process>> spawned;
  std::unique_ptr<KeeperClient> keeper;  // After `spawned`, so that they die before they go.
  std::vector<ProcessHandle> adopted;
  std::vector<std::string> allowed_orphans;
  std::set<std::filesystem::path> named;  // Each argument of each spawned command.
  std::optional<Receipt> receipt;
  std::string limitation;  // See get_tier_limitation().
  bool has_fatal_limitation = false;

  void hide_secrets(const Variables& variables) const;
  std::string unique_name(const std::string& wanted) const;
  void fill_in_defaults(Command& command) const;
  // Empty if the process has gone. Throws HarnessError if it is not the sandbox's.
  std::optional<ProcessHandle> handle_on(const ProcessInfo& process) const;
  std::vector<ProcessInfo> census() const;

  void show_needs_of(const Command& command);
  void update_view();

  void update_limitations();

  void stop_owned(Receipt& result) const;
  void end_processes(Receipt& result);
  void record_orphans(std::vector<ProcessInfo>& orphans, const char* kind) const;
};

// What the evidence calls a process that the scenario did not spawn, such as "sleep[4711]".
std::string NameOf(const ProcessInfo& process);

}  // namespace qa
