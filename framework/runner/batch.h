// Runs scenarios without GoogleTest or CTest, and judges them.
#pragma once

#include <algorithm>
#include <functional>
#include <thread>

#include "attempt/assignment.h"
#include "report/verdict.h"

namespace qa {

struct BatchEntry {
  Assignment assignment;
  std::function<void()> body;
  std::vector<KnownDefect> defects;
};

struct BatchOptions {
  int at_once = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  int repeats = 1;
  // Printed ahead of the grid.
  std::function<std::string(const report::MergedRun&)> account;
};

class BatchRun {
 public:
  // `targets` is a list as in QA_TARGETS, which it replaces unless it is empty. Throws InputError.
  BatchRun(std::string lane, const std::string& targets);

  const Catalog& catalog() const { return catalog_; }
  const std::vector<Target>& chosen() const { return chosen_; }

  // Prints the progress, the grid and the verdict, writes the reports, and returns the verdict's
  // exit code. The evidence goes to QA_EVIDENCE_DIR, or below ./qa-evidence. SIGINT and SIGTERM
  // end the running scenarios, and the rest counts as UNTESTED.
  int run(const std::vector<BatchEntry>& entries, const BatchOptions& options) const;

 private:
  const std::string lane_;
  const Catalog catalog_;
  std::vector<Target> chosen_;
};

}  // namespace qa
