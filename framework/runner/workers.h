// Runs jobs side by side, each in a process of its own.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "qa/wait.h"
#include "runner/interrupt_signals.h"

namespace qa {

struct Job {
  std::function<std::string()> work;  // Runs in a copy of this process, and returns a text.
  Duration limit{};                   // It is killed after that.
};

// At most `at_once` run together, and none outlives this process, which must have one thread.
// `on_done` gets each job's number and its text, which is empty if it crashed or was killed.
// Once `interrupts` has received a signal, running jobs are killed, and `on_done` is not called.
void RunJobs(const std::vector<Job>& jobs, int at_once,
             const std::function<void(std::size_t job, const std::string& text)>& on_done,
             const InterruptSignals* interrupts = nullptr);

}  // namespace qa
