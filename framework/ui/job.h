// One scenario's process. It dies with the thread that started it, and its keeper then clears up.
#pragma once

#include <map>
#include <optional>

#include "evidence/run.h"
#include "qa/timeline.h"
#include "ui/ui.h"
#include "wait/path_watch.h"

namespace qa::ui {

class Job {
 public:
  // `scenario.command` runs with these `variables` besides ours. Throws HarnessError.
  Job(Launchable scenario, const Run& run, std::map<std::string, std::string> variables,
      bool stepping);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  const Launchable& scenario() const { return scenario_; }
  // Its attempt's, which need not exist yet.
  const std::filesystem::path& folder() const { return folder_; }

  // One of those of wait/remote.h. Throws InputError if the scenario takes no more.
  void order(const Json& order);
  // Asks it to end, and kills it if that takes too long or is asked for again.
  void stop();
  bool stopping() const { return kill_at_.has_value(); }

  // Call it when one of descriptors() is readable, and at kill_at(). True once the process has
  // ended; its folder then has a record.
  bool advance();
  std::vector<int> descriptors() const { return {process_.get(), watch_.descriptor()}; }
  std::optional<Clock::time_point> kill_at() const { return kill_at_; }

 private:
  void reap();

  const Launchable scenario_;
  const std::string run_id_;
  int attempt_ = 1;
  const std::filesystem::path folder_;
  PathWatch watch_;
  Descriptor orders_;
  Descriptor output_;
  int pid_ = 0;
  Descriptor process_;
  std::optional<Clock::time_point> kill_at_;
};

}  // namespace qa::ui
