// What GoogleTest's printer, its XML and CTest are told about a scenario.
#pragma once

#include <filesystem>
#include <set>
#include <string_view>

#include <gtest/gtest.h>

#include "attempt/attempt.h"

namespace qa {

enum ExitCode { kPassed = 0, kFailed = 1, kUntested = 3, kBadInput = 4, kSkipped = 77 };

// Prints the error, and returns kBadInput.
int Refuse(std::string_view message);

// The parts of the running test's result. Some are findings that we showed, and the others are the
// user's EXPECT_*, ASSERT_* and GTEST_SKIP.
class TestParts {
 public:
  explicit TestParts(const testing::TestResult& test) : test_(test) {}

  void show(const Finding& finding, const SourcePlace& place);
  // Gives GoogleTest the fatal failure after which it needs no fixture.
  void abandon();
  void pass_the_users_to(Attempt& attempt) const;

 private:
  const testing::TestResult& test_;
  std::set<int> ours_;  // By index.
};

// Records the test's properties, and prints where to go next if it did not pass.
void Conclude(const Result& result, const std::filesystem::path& evidence);

}  // namespace qa
