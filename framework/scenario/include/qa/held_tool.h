// A shell call that never ends by itself, so that a fault can strike while a tool runs. It needs
// the capability "shell". Use it inside a scenario, on the test's thread.
//
//   const HeldTool tool;
//   mock().conversation("main").then(tool.call());
//   Turn& turn = agent().start("go");
//   const ProcessInfo running = tool.wait_for_start();
//   turn.end_with(SIGTERM);
//   QA_WITNESS("the tool ended", processes().ends_within(running, 10s), IsTrue());
#pragma once

#include <string>

#include "qa/mock/script.h"
#include "qa/process.h"

namespace qa {

class HeldTool {
 public:
  HeldTool();

  // The held process is a child of the agent's shell, as a compiler or a test run would be.
  mock::Step call() const;
  // The process of the first run, once it is running. Waits as ScenarioParts::wait_for_file().
  ProcessInfo wait_for_start() const;
  // How often the command has been run.
  int starts() const;
  // A random word in the command line of the held process, for Processes::allow_orphan().
  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

}  // namespace qa
