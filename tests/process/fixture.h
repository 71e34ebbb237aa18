#pragma once

#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "process/containment.h"
#include "support/caller_variable.h"
#include "support/ordinary_user.h"
#include "support/scratch.h"

namespace qa::test {

struct Setting {
  Tier tier = Tier::kNamespaces;
  bool as_nobody = false;
};

inline const std::vector<Tier> kAllTiers = {Tier::kNamespaces, Tier::kLandlock, Tier::kReaper};

// `tiers` as the current user and, if that is root, as an ordinary one too.
std::vector<Setting> Settings(const std::vector<Tier>& tiers);
std::string SettingName(const testing::TestParamInfo<Setting>& setting);

inline auto IsRefused(const std::string& cause) {
  return testing::ThrowsMessage<HarnessError>(testing::HasSubstr(cause));
}

inline auto CommandLineHas(const std::string& text) {
  return testing::Field(&ProcessInfo::command_line, testing::HasSubstr(text));
}

// A sandbox with all around it. Change `containment` before the first use of processes().
class Contained : public testing::TestWithParam<Setting> {
 protected:
  void SetUp() override;

  Sandbox& sandbox() { return parts_->sandbox; }
  Waiter& waiter() { return parts_->waiter; }
  // A folder outside the sandbox, below /tmp unless TMPDIR says otherwise.
  const Scratch& outside() const { return parts_->outside; }
  Processes& processes();
  // Makes processes() a reaper whatever the setting, to watch test processes from.
  void become_observer();
  std::string stand_in() const { return programs_ / "process_stand_in"; }
  std::string evidence(const std::string& name);

  static Command script(const std::string& text) { return {.arguments = {"bash", "-c", text}}; }
  // What the script prints on stdout and stderr.
  std::string output_of(const std::string& text);
  // Spawns, and waits for it to print "ready".
  Process& start(Command command);
  void await_output(const Process& process, const std::string& text);
  // Leaves a process behind that has detached in every way, with `marker` in its command line.
  ProcessInfo escape(const std::string& marker);
  ProcessInfo info(const Process& process);

  Containment containment;

 private:
  struct Parts {
    Scratch evidence;
    Scratch outside;
    Timeline timeline{evidence.path()};
    Waiter waiter{timeline, std::chrono::seconds(100)};
    Sandbox sandbox;
    std::unique_ptr<Processes> processes;
  };

  const CallerVariable tier_{"QA_ISOLATION", ToString(GetParam().tier)};
  const Scratch programs_;
  std::optional<OrdinaryUser> user_;
  std::unique_ptr<Parts> parts_;
};

// Whether the process has ended. A zombie has.
bool HasEnded(int pid);

}  // namespace qa::test
