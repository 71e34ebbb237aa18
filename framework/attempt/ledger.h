// The findings of one attempt, and its result.json from the start record to the judged one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "attempt/assignment.h"
#include "qa/timeline.h"

namespace qa {

// Tells the user of a finding. A front end cannot take that back, so one that a known defect
// predicts is held back until the end, and comes only if there were others.
using ShowFinding = std::function<void(const Finding&, const SourcePlace&)>;

// "FAIL (product): <cause>"
std::string Message(const Finding& finding);

class Ledger {
 public:
  Ledger(const Assignment& assignment, const LaneContext& lane, ShowFinding show);

  // Creates the attempt's folder, and stores the start record.
  Timeline& open();
  // The run's folder, if open() failed.
  std::filesystem::path folder() const;
  // For what involves no judgement.
  Result& draft() { return result_; }
  const Result& draft() const { return result_; }

  // A finding counts once. `hint` is added to its cause if it is the first.
  void add(Finding finding, const SourcePlace& place, const std::string& hint = "");
  // One that the front end has shown already.
  void adopt(Finding finding);
  // One that counts only if the scenario would otherwise pass.
  void doubt(Finding finding);
  bool clean() const { return result_.findings.empty(); }
  bool has(Outcome outcome) const;
  bool has_only_known_defects() const { return held_back_.size() == result_.findings.size(); }

  // Applies the lane's known defects for this target or release candidate.
  void expect_defects_of(const std::string& subject, const std::string& version);
  void expect_defect(const std::string& cause, const std::string& reason);
  void expect_no_defect() { defects_.clear(); }

  // Call once all is torn down. Adds why an attempt without findings is still no PASS.
  void question_a_pass();
  // Judges, and stores the result.
  const Result& close();

 private:
  void store();

  const Assignment& assignment_;
  const LaneContext& lane_;
  const ShowFinding show_;
  Result result_;
  std::vector<KnownDefect> defects_;
  std::set<std::string> causes_;
  std::vector<std::pair<Finding, SourcePlace>> held_back_;
  std::vector<Finding> doubts_;
  std::optional<Timeline> timeline_;
};

}  // namespace qa
