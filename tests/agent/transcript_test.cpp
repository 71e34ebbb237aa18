#include "qa/transcript.h"

#include <gmock/gmock.h>

namespace qa::test {
namespace {

using namespace testing;

auto IsCall(const std::string& name, bool succeeded) {
  return AllOf(Field(&ToolUse::name, name), Field(&ToolUse::succeeded, succeeded));
}

TEST(ToolActivity, ResultsAreMatchedByIdAndACallWithoutOneIsNoSuccess) {
  const auto uses =
      MatchToolActivity({{"1", "a"}, {"2", "b"}, {"3", "c"}},
                        {{"3", "three", true}, {"9", "stray", true}, {"1", "one", false}});
  EXPECT_THAT(uses, ElementsAre(IsCall("a", false), IsCall("b", false), IsCall("c", true)));
  EXPECT_EQ(uses[0].result, "one");
  EXPECT_EQ(uses[1].result, std::nullopt);
}

TEST(ToolActivity, RepeatsStaySeparateEvenUnderOneId) {
  EXPECT_THAT(MatchToolActivity({{"1", "a"}, {"1", "a"}}, {{"1", "", true}}),
              ElementsAre(IsCall("a", true), IsCall("a", false)));
}

}  // namespace
}  // namespace qa::test
