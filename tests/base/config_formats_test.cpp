#include "base/config_formats.h"

#include <gtest/gtest.h>

namespace qa::test {
namespace {

TEST(Toml, TextStaysTextAndTablesFollowValues) {
  const Json table = {
      {"a.b", {{"text", "\"\n[x]\\\x7f"}}}, {"gone", nullptr}, {"z", {1, 2.5, true}}};
  EXPECT_EQ(ToToml(table), R"(z = [ 1, 2.5, true ]

["a.b"]
text = "\"\n[x]\\\u007F"
)");
}

TEST(Toml, OnlyAnObjectIsADocument) { EXPECT_THROW(ToToml(Json::array({"k", "v"})), InputError); }

TEST(Yaml, TextStaysText) {
  const Json value = {{"no", "no"}, {"version", "1.10"}, {"x", {1, false, nullptr, "a: #b\n"}}};
  EXPECT_EQ(ToYaml(value), R"("no": "no"
"version": "1.10"
"x":
  - 1
  - false
  - ~
  - "a: #b\n"
)");
}

}  // namespace
}  // namespace qa::test
