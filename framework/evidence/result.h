// result.json: the record of one attempt at a scenario. schemas/result.schema.json describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "qa/mock/json.h"
#include "qa/outcome.h"

namespace qa {

inline constexpr int kResultSchema = 1;
// The key in Result::sections by which a lane allows a scenario to apply to no chosen target.
inline constexpr const char* kOptionalSection = "optional";

struct WitnessRecord {
  std::string name;
  Json observed;
  bool held = false;
  std::string expected;  // The matcher's description.
  std::string location;  // file:line
  // The mutants that made it fail. Absent unless a mutation run tried them.
  std::optional<std::vector<std::string>> turned_by;

  // Whether the value is neither null nor an empty string, array or object.
  bool saw_something() const;
  bool turned() const { return turned_by && !turned_by->empty(); }
  // It checks the scenario's own set-up, so no mutant need turn it.
  bool is_control() const { return name.starts_with("control:"); }
};

// A value that is kept but never judged, such as what a live model chose to do.
struct Observation {
  std::string name;
  Json observed;
};

struct TargetRecord {
  std::string name;
  std::string binary;
  std::string version;
  std::string sha256;
};

// A chosen target on which something did not run.
struct TargetGap {
  std::string target;
  std::string reason;
};

// Why a whole run cannot be judged by its outcomes alone.
enum class Obstacle {
  kNone,
  kNamedTargetMissing,   // INCONCLUSIVE
  kRegistryUnreachable,  // INCONCLUSIVE
  kHostWillNotStart,     // BLOCKED
  kCandidateBroken,      // DO-NOT-SHIP
  kLaneUnlisted,         // INCONCLUSIVE
  kNeverStarted,         // INCONCLUSIVE
};

struct Result {
  std::string name;  // Task.ChildAnswerReachesParent/codex
  std::string lane;
  std::string location;  // file:line
  std::vector<std::string> tags;
  // False in the start record, which stands if the test process dies. Its outcome is UNTESTED,
  // or FAIL once there is such a finding.
  bool finished = false;
  Outcome outcome = Outcome::kUntested;
  std::string reason;
  std::vector<Finding> findings;
  bool known = false;
  std::string known_reason;
  Obstacle obstacle = Obstacle::kNone;  // `reason` says more.
  std::string run;
  int attempt = 1;
  std::string started_at;  // UTC, such as 2026-12-25T17:00:00.123Z
  std::int64_t duration_ms = 0;
  TargetRecord target;  // Its name is empty for a scenario that has no target.
  std::vector<WitnessRecord> witnesses;
  std::vector<Observation> observations;
  // {"tier", "network": "loopback" or "host", "why"}; empty if nothing was started.
  Json isolation = Json::object();
  // {"survivors": [{"pid", "command_line"...}], "allowed", "stopped", "removed", "kept_sandboxes"}
  Json cleanup = {{"survivors", Json::array()}};
  // What further lanes add for the reports, by the lane part's name.
  Json sections = Json::object();
  std::string rerun;
  std::vector<TargetGap> missing_targets;  // Chosen for the lane, and without a binary.
  std::vector<TargetGap> not_applicable;   // Their target files rule this scenario out.

  bool applies_to_no_target() const {
    return outcome == Outcome::kSkipped && target.name.empty() && !not_applicable.empty();
  }
  bool is_optional() const { return sections.contains(kOptionalSection); }
};

// A result of a schema newer than kResultSchema.
class NewerSchemaError : public InputError {
 public:
  using InputError::InputError;
};

// For Result::started_at.
std::string UtcNow();

Json ToJson(const Result& result);
// Stores it in an attempt's folder. Throws HarnessError.
void WriteResult(const Result& result, const std::filesystem::path& folder);
// Throws NewerSchemaError, or InputError naming the file if it is damaged.
Result ReadResult(const std::filesystem::path& file);

}  // namespace qa
