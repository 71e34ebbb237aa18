#include "scenario/console.h"

#include <fmt/core.h>

#include "base/printable.h"
#include "base/settings.h"
#include "evidence/run.h"
#include "qa/json_pattern.h"

namespace qa {
namespace {

std::string FirstLine(const std::string& text) { return Excerpt(text.substr(0, text.find('\n'))); }

void SkipInGoogleTest(const std::string& message) { GTEST_SKIP() << message; }

Finding FindingFrom(const testing::TestPartResult& part) {
  if (part.failed()) {
    const char* file = part.file_name() == nullptr ? "an unknown place" : part.file_name();
    return {Outcome::kFail, Layer::kProduct,
            fmt::format("a check failed at {}:{}\n{}", file, part.line_number(), part.message())};
  }
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (tests.current_test_suite()->ad_hoc_test_result().Failed()) {
    return {Outcome::kUntested, Layer::kHarness, "SetUpTestSuite() failed"};
  }
  return {Outcome::kSkipped, Layer::kHarness, part.message()};
}

}  // namespace

int Refuse(std::string_view message) {
  fmt::print(stderr, "error: {}\n", ForConsole(message));
  return kBadInput;
}

void TestParts::show(const Finding& finding, const SourcePlace& place) {
  ours_.insert(test_.total_part_count());
  if (finding.outcome == Outcome::kSkipped) {
    SkipInGoogleTest(Message(finding));
  } else {
    ADD_FAILURE_AT(place.file.c_str(), place.line) << Message(finding);
  }
}

void TestParts::abandon() {
  ours_.insert(test_.total_part_count());
  GTEST_FAIL() << "the scenario could not start";
}

void TestParts::pass_the_users_to(Attempt& attempt) const {
  for (int index = 0; index < test_.total_part_count(); ++index) {
    const testing::TestPartResult& part = test_.GetTestPartResult(index);
    if (!part.passed() && !ours_.contains(index))
      attempt.adopt(FindingFrom(part), !part.nonfatally_failed());
  }
}

void Conclude(const Result& result, const std::filesystem::path& evidence) {
  testing::Test::RecordProperty("qa_outcome", ToString(result.outcome));
  testing::Test::RecordProperty("qa_evidence", Printable(evidence.string()));
  for (const Json& kept : At(result.cleanup, "/kept_sandboxes"))
    fmt::print("  sandbox:  {}\n", TextAt(kept, ""));
  if (result.outcome == Outcome::kPass) return;
  testing::Test::RecordProperty("qa_reason", Printable(FirstLine(result.reason)));
  if (result.outcome == Outcome::kSkipped) return;
  if (result.known) {
    testing::Test::RecordProperty("qa_known", "true");
    testing::Test::RecordProperty("qa_known_reason", Printable(result.known_reason));
    SkipInGoogleTest(
        Printable(fmt::format("FAIL, known: {}\n{}", result.known_reason, result.reason)));
  }
  fmt::print("{}{}: {}\n  evidence: {}\n  rerun:    {}\n", ToString(result.outcome),
             result.known ? ", known" : "", ForConsole(FirstLine(result.reason)), evidence.string(),
             ForConsole(result.rerun));
  if (result.outcome == Outcome::kUntested && !Variable(kCtestLaneVariable).empty()) {
    // CTest drops the line that holds a tag.
    fmt::print("{}\n<CTestLabel>UNTESTED</CTestLabel>\n", kUntestedMarker);
  }
  std::fflush(stdout);
}

}  // namespace qa
