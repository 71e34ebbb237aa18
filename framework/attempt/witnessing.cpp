#include "attempt/witnessing.h"

#include <fmt/ranges.h>

#include "attempt/attempt.h"
#include "base/absence.h"

namespace qa {
namespace {

constexpr std::size_t kLargestPrintedValue = 2000;

Finding Mismatch(const std::string& name, const std::string& lateness, const Comparison& comparison,
                 const std::vector<std::string>& absences) {
  const mock::Redactor& redactor = Attempt::current().waiter().timeline().redactor();
  // Secrets are masked first: a cut could leave the beginning of one.
  const auto line = [&](std::string_view label, const std::string& text) {
    return text.empty() ? ""
                        : fmt::format("\n  {:<9} {}", label,
                                      Excerpt(redactor.text(text), kLargestPrintedValue));
  };
  return {Outcome::kFail, Layer::kProduct,
          fmt::format("the witness \"{}\" did not hold{}", name, lateness) +
              line("observed:", Dump(redactor.json(comparison.observed))) +
              line("expected:", comparison.expected) + line("because:", comparison.explanation) +
              line("absent:", fmt::to_string(fmt::join(absences, "; "))),
          Dump(comparison.observed)};
}

void KeepWitness(const SourcePlace& place, const std::string& name, const Comparison& comparison) {
  Attempt::current().keep(
      {name, comparison.observed, comparison.held, comparison.expected, place.text()});
}

}  // namespace

bool Witness(const SourcePlace& place, const std::string& name, const Comparison& comparison) {
  KeepWitness(place, name, comparison);
  if (!comparison.held)
    Attempt::current().report(Mismatch(name, "", comparison, Absences()), place);
  return comparison.held;
}

void WitnessWithin(const SourcePlace& place, const std::string& name, Duration timeout,
                   const std::function<Comparison()>& compare) {
  Attempt& attempt = Attempt::current();
  Comparison last;
  std::vector<std::string> absences;  // A wait forgets those of a comparison that did not hold.
  const Wait wait = {.what = name,
                     .ready =
                         [&] {
                           last = compare();
                           absences = Absences();
                           return last.held;
                         },
                     .paths = {attempt.stage().sandbox().project()},
                     .timeout = timeout};
  std::string hopeless;
  Wait decided = wait;
  decided.ready = [&] {
    if (HoldsYet(wait.ready)) return true;
    hopeless = attempt.waiter().why_hopeless(wait);
    return last.held || !hopeless.empty();
  };
  std::ignore = attempt.waiter().within(decided);
  KeepWitness(place, name, last);
  if (last.held) return;
  Finding late =
      Mismatch(name, fmt::format(" within {} ms", Scaled(timeout).count()), last, absences);
  if (!hopeless.empty()) late.cause += "\n  and it no longer can: " + hopeless;
  attempt.report(late, place);
  throw Halt{late};
}

}  // namespace qa
