#include "sandbox/own_evidence.h"

#include <algorithm>
#include <array>

#include "base/pattern.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// Each marks the whole directory: a default root, a default run, the cache, or a scenario.
constexpr std::array kEvidenceMarkers = {"latest/.default-run", ".default-run",
                                         ".created-by-qa-lanes", "attempt-1/result.json",
                                         "not-started/result.json"};

bool HasEvidenceMarker(const fs::path& directory) {
  return std::ranges::any_of(kEvidenceMarkers, [&](const char* marker) {
    std::error_code error;
    return fs::exists(directory / marker, error);
  });
}

// A directory that QA_EVIDENCE_DIR named has no marker, and may hold the user's files too.
bool HoldsOnlyEvidence(const fs::path& directory) {
  static const Pattern kPlanName(R"(qa-plan\..*\.json)");
  static const Pattern kReportName(
      R"(report(?:-\d+)?(?:\.html|\.md)?|junit\.xml|verdict\.json|\.gitignore)");
  bool has_run = false;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    const bool is_directory = entry->is_directory(error);
    if (is_directory ? HasEvidenceMarker(*entry) : kPlanName.match(name).has_value()) {
      has_run = true;
    } else if (!kReportName.match(name) ||
               (is_directory && !fs::exists(entry->path() / "verdict.json", error))) {
      return false;
    }
  }
  return has_run;
}

}  // namespace

bool IsEvidenceDirectory(const fs::path& directory) {
  return HasEvidenceMarker(directory) || HoldsOnlyEvidence(directory);
}

}  // namespace qa
