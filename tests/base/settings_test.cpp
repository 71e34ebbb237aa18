#include "base/settings.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "qa/mock/json.h"
#include "support/caller_variable.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

bool Switch(const char* value) {
  const test::CallerVariable variable("QA_SWITCH", value);
  return SwitchIsOn("QA_SWITCH");
}

TEST(Settings, ASwitchTakesTheUsualWordsAndNoOthers) {
  for (const char* value : {"1", "TRUE", " yes\r\n", "On"}) EXPECT_TRUE(Switch(value)) << value;
  for (const char* value : {"", "0", "False", "no ", "OFF"}) EXPECT_FALSE(Switch(value)) << value;
  EXPECT_EQ(test::MessageOf<InputError>([] { Switch("2"); }),
            "QA_SWITCH is \"2\"; it must be 1 or 0");
}

TEST(Settings, AListDropsBlanksAndRepeats) {
  EXPECT_THAT(SplitList(" codex, pi;;codex claw\r\n"), testing::ElementsAre("codex", "pi", "claw"));
  EXPECT_THAT(SplitList("/a b:/c:", ":"), testing::ElementsAre("/a b", "/c"));
}

TEST(Settings, ARelativePathStartsWhereTheUsersShellWas) {
  const test::CallerVariable home("HOME", "/home/someone");
  const test::CallerVariable shell("PWD", "/project");
  const test::CallerVariable by_hand(kCtestLaneVariable, "");
  EXPECT_EQ(UserPath("~/out"), "/home/someone/out");
  EXPECT_EQ(UserPath("out"), std::filesystem::current_path() / "out");
  const test::CallerVariable under_ctest(kCtestLaneVariable, "task");
  EXPECT_EQ(UserPath("./a/../out"), "/project/out");
  EXPECT_EQ(UserPath("/out"), "/out");
}

TEST(Settings, AQuotedWordReachesAProgramAsItIs) {
  const test::Scratch scratch;
  EXPECT_EQ(ShellQuote("--gtest_filter=A.B/pi"), "--gtest_filter=A.B/pi");
  for (const std::string word : {"", "a b", "it's", "$HOME `pwd` \"\\", "*\n~", "é"}) {
    const std::string command =
        "printf '[%s]' " + ShellQuote(word) + " x >" + ShellQuote((scratch / "out").string());
    ASSERT_EQ(std::system(command.c_str()), 0);
    EXPECT_EQ(scratch.read("out"), "[" + word + "][x]");
  }
}

}  // namespace
}  // namespace qa
