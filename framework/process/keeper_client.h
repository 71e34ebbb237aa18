#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "process/channel.h"
#include "process/containment.h"

namespace qa {

struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

// The test process's handle on one qa-keeper. Thread-safe. Faults throw HarnessError.
class KeeperClient {
 public:
  // `root` is empty for a mere probe.
  KeeperClient(Tier tier, const std::filesystem::path& root, const Containment& containment);
  // Returns once the keeper and all its processes have ended.
  ~KeeperClient();

  // Why this machine does not allow the tier. If it is not empty, no keeper runs.
  const std::string& refusal() const { return refusal_; }
  int pid() const { return pid_; }
  // A file that stands for the private network namespace; empty if there is none.
  const std::string& network_file() const { return network_file_; }
  // The device that makes terminals which the sandbox can see.
  const std::string& terminal_device() const { return terminal_device_; }

  KeeperMessage ask(const KeeperMessage& request);
  // Whether no process is left. Those that had ended are reaped by now.
  bool idle();
  // Becomes readable once no process is left.
  Descriptor when_idle();
  // Kills all processes, and returns what was removed outside the sandbox.
  std::vector<std::string> finish();

 private:
  std::mutex mutex_;
  Descriptor channel_;
  Descriptor pidfd_;
  int pid_ = 0;
  std::string network_file_;
  std::string terminal_device_ = "/dev/ptmx";
  std::string refusal_;
};

// A keeper of the tier that ChooseIsolation() describes. Starting it is the probe.
std::unique_ptr<KeeperClient> StartKeeper(const std::filesystem::path& root,
                                          const Containment& containment, Isolation& chosen);

}  // namespace qa
