#include "base/text.h"

#include <gtest/gtest.h>

namespace qa::test {
namespace {

TEST(NearestName, IsFoundForASlipAndForNothingElse) {
  const std::vector<std::string> names = {"fork", "shell", "nightly", "mcp_server",
                                          "background_child"};
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"shel", "shell"},
      {"Shell", "shell"},
      {"nigthly", "nightly"},
      {"mcp-server", "mcp_server"},
      {"backgrund_chld", "background_child"},
      {"FORK", "fork"},
      {"form", ""},
      {"spell_check", ""},
      {"", ""}};
  for (const auto& [word, nearest] : cases) EXPECT_EQ(Nearest(word, names), nearest) << word;
  EXPECT_EQ(DidYouMean("shel", names), "; did you mean \"shell\"?");
  EXPECT_EQ(DidYouMean("other", names), "");
}

}  // namespace
}  // namespace qa::test
