// The file that qa_add_lane(KNOWN_DEFECTS) names; docs/scenarios.md has its format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "qa/outcome.h"

namespace qa {

struct KnownDefect {
  struct Cause {
    std::string text;  // In the first line of a predicted finding.
    // Is found in the witness's value or, if no witness made the finding, in its text.
    std::optional<Pattern> observed;
  };

  std::string scenario;               // Suite.Name, for all its cases, or Suite.Name/case.
  std::string subject;                // The name of a target or of a release candidate.
  std::vector<std::string> versions;  // * is a wildcard.
  std::vector<Cause> causes;
  std::string reason;
  bool of_candidate = false;
  bool intermittent = false;  // It need not show in every run.

  bool applies_to(const std::string& instance, const std::string& name,
                  const std::string& version) const;
  bool predicts(const Finding& finding) const;
};

// The first of them that predicts the finding, or null.
const KnownDefect* PredictorOf(const Finding& finding, const std::vector<KnownDefect>& defects);

// Throws InputError with the place of a mistake.
std::vector<KnownDefect> ReadKnownDefects(const std::filesystem::path& file);

}  // namespace qa
