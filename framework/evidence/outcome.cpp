#include "qa/outcome.h"

#include <array>

namespace qa {

void Fail(std::string cause) { throw Halt{{Outcome::kFail, Layer::kProduct, std::move(cause)}}; }

void Untested(std::string reason, Layer layer) {
  throw Halt{{Outcome::kUntested, layer, std::move(reason)}};
}

std::string ToString(Outcome outcome) {
  constexpr std::array kNames = {"PASS", "FAIL", "UNTESTED", "SKIPPED"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::string ToString(Layer layer) {
  constexpr std::array kNames = {"product", "harness", "scenario"};
  return kNames.at(static_cast<std::size_t>(layer));
}

}  // namespace qa
