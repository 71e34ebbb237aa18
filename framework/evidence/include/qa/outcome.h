// How a scenario ends, and how any part of the framework ends it early.
#pragma once

#include <string>

#include "qa/errors.h"

namespace qa {

enum class Outcome { kPass, kFail, kUntested, kSkipped };

// Whose fault a finding is. kScenario is a mistake in a scenario, its script or a target file,
// which no product could cause. Only kProduct can be FAIL.
enum class Layer { kProduct, kHarness, kScenario };

// One reason why a scenario did not pass.
struct Finding {
  Outcome outcome = Outcome::kFail;
  Layer layer = Layer::kProduct;
  std::string cause;
  std::string observed;  // If a witness did not hold, its whole value as JSON.
};

// Ends the scenario with a finding. Thrown on the test's thread only. It is no std::exception, so
// a helper's `catch (const std::exception&)` cannot swallow it.
struct Halt {
  Finding finding;
};

// The product did something else than expected: the scenario ends as FAIL.
[[noreturn]] void Fail(std::string cause);
// Nothing more can be witnessed: the scenario ends as UNTESTED.
[[noreturn]] void Untested(std::string reason, Layer layer = Layer::kProduct);

// "PASS", "FAIL", "UNTESTED" or "SKIPPED".
std::string ToString(Outcome outcome);
// "product", "harness" or "scenario".
std::string ToString(Layer layer);

}  // namespace qa
