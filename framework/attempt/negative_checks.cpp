#include "attempt/negative_checks.h"

#include <algorithm>

#include <fmt/core.h>

#include "agent/acknowledged_results.h"
#include "attempt/attempt.h"
#include "base/pattern.h"
#include "base/text.h"
#include "qa/mock/internal/hooks.h"

namespace qa {
namespace {

// A matcher has no structure to inspect, so this reads gMock's description of it.
bool IsNegativeMatcher(const std::string& description) {
  static const Pattern kNegative(R"(^\(*(?:only contains elements that |has 1 element that )?)"
                                 R"((?:has no substring|doesn't (?:contain|match|start|end)))");
  static const Pattern kPositivePart(
      R"(\) and \((?:has substring|contains|matches|starts|ends|is ))");
  return kNegative.find(description) && !kPositivePart.find(description);
}

// The failed call whose result is `text`, as Agent::results() or a conversation gives it.
std::optional<ActionResult> FindFailedResult(Stage& stage, const std::string& text) {
  for (const mock::Conversation* conversation : mock::internal::Conversations(stage.provider())) {
    if (conversation->request_count() == 0) continue;
    const std::vector<std::string> raw_results = conversation->last_request().tool_results();
    const auto contains_text = [&](const std::string& raw) {
      return raw.find(text) != std::string::npos;
    };
    if (std::ranges::none_of(raw_results, contains_text)) continue;
    const bool is_raw = std::ranges::count(raw_results, text) > 0;
    for (const ActionResult& result : stage.agent().results(*conversation)) {
      const bool is_framed =
          is_raw && !result.text.empty() && text.find(result.text) != std::string::npos;
      if (result.failure == true && (result.text == text || is_framed)) return result;
    }
  }
  return std::nullopt;
}

}  // namespace

Finding DescribeVacuousCheck(const std::string& name, const ActionResult& result,
                             const std::string& remediation) {
  return {Outcome::kUntested, Layer::kScenario,
          fmt::format("the witness \"{}\" checks only what a result lacks, and {}: {}\n  {}", name,
                      result.failure ? "that call failed"
                                     : "the agent does not tell whether that call failed",
                      Excerpt(Trimmed(Attempt::Redacted(result.text))), remediation)};
}

void ReviewNegativeMatcher(const SourcePlace& source_location, const std::string& name,
                           const Comparison& comparison) {
  Attempt& attempt = Attempt::current();
  if (!attempt.stage().has_agent()) return;
  std::vector<std::string> texts;
  // Iterating over a string gives that string.
  for (const Json& element : comparison.observed) {
    if (!element.is_string() || comparison.observed.is_object()) return;
    texts.push_back(element);
  }
  if (!IsNegativeMatcher(comparison.expected)) {
    GetAcknowledgedResults().insert(texts.begin(), texts.end());
    return;
  }
  std::optional<ActionResult> result;
  for (const std::string& text : texts) {
    result = text.empty() ? std::nullopt : FindFailedResult(attempt.stage(), text);
    if (!result) return;
  }
  if (!result) return;
  attempt.after_teardown([=, &attempt, text = texts.back(), failed_result = *result](bool passing) {
    const std::set<std::string>& acknowledged = GetAcknowledgedResults();
    if (!passing || acknowledged.contains(text) || acknowledged.contains(failed_result.text))
      return;
    attempt.report(DescribeVacuousCheck(name, failed_result,
                                        "If the call is meant to fail, witness its failed() too."),
                   source_location);
  });
}

}  // namespace qa
