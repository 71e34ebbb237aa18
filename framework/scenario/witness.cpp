// The functions behind the witness macros.
#include "qa/witness.h"

#include "attempt/negative_checks.h"
#include "attempt/snapshots.h"
#include "attempt/witnessing.h"
#include "qa/lane.h"

namespace qa {
namespace {

// gMock prints a string literal after its address, which says nothing and differs in every run.
void DropAddresses(std::string& text) {
  constexpr std::string_view kLink = " pointing to \"";
  for (std::size_t at = text.find(kLink); at != std::string::npos; at = text.find(kLink, at + 1)) {
    const std::size_t x = text.find_last_not_of("0123456789abcdef", at - 1);
    if (x == 0 || x >= at || text.compare(x - 1, 2, "0x") != 0) continue;
    text.erase(x - 1, at + kLink.size() - x);
    at = x - 1;
  }
}

Comparison Readable(internal::Examined examined) {
  DropAddresses(examined.expected);
  DropAddresses(examined.explanation);
  return {std::move(examined.observed), examined.held, std::move(examined.expected),
          std::move(examined.explanation)};
}

}  // namespace

bool internal::Witness(Place place, const std::string& name, Examined examined) {
  const Comparison comparison = Readable(std::move(examined));
  if (!qa::Witness({place.file, place.line}, name, comparison)) return false;
  ReviewNegativeMatcher({place.file, place.line}, name, comparison);
  return true;
}

bool internal::WitnessSnapshot(Place place, const std::string& name, const Json& value) {
  return qa::WitnessSnapshot({place.file, place.line}, name, value,
                             std::filesystem::path(Lane().folder) / "snapshots");
}

void internal::WitnessWithin(Place place, const std::string& name, Duration timeout,
                             const std::function<Examined()>& examine) {
  qa::WitnessWithin({place.file, place.line}, name, timeout, [&] { return Readable(examine()); });
}

}  // namespace qa
