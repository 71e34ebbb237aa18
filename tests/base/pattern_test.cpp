#include "base/pattern.h"

#include <gmock/gmock.h>

#include "qa/errors.h"
#include "support/message_of.h"

namespace qa::test {
namespace {

using namespace testing;

std::vector<std::string> ValuesOf(const std::string& pattern, std::string_view text) {
  std::vector<std::string> values;
  for (const Match& match : Pattern(pattern).find_all(text)) values.push_back(match.value());
  return values;
}

TEST(Patterns, ALongTextIsSearchedToItsEnd) {
  const std::string filler(2'000'000, 'x');
  EXPECT_THAT(ValuesOf("(.*)DONE", filler + "DONE"), ElementsAre(SizeIs(filler.size())));
  EXPECT_THAT(ValuesOf("(.*)DONE", filler), IsEmpty());
}

TEST(Patterns, WhatEcmaScriptAllowsKeepsItsMeaning) {
  EXPECT_THAT(ValuesOf(R"(\d+(?= px))", "3 em, 14 px, 15 px"), ElementsAre("14", "15"));
  EXPECT_THAT(ValuesOf(R"(id-(?!0)(\d))", "id-0 id-7"), ElementsAre("7"));
  EXPECT_THAT(ValuesOf(R"((\w)\1)", "abccd"), ElementsAre("c"));
  EXPECT_THAT(ValuesOf(R"(^a(?=.))", "a\na."), IsEmpty());
  EXPECT_THAT(ValuesOf(R"(\u0041\/([^]+))", "A/b\nc"), ElementsAre("b\nc"));
}

TEST(Patterns, BacktrackingGivesUpInPlaceOfHanging) {
  EXPECT_THAT(MessageOf<InputError>([] { ValuesOf("(a*)*(?=b)c", std::string(5000, 'a')); }),
              HasSubstr("takes too long"));
}

TEST(Patterns, ABadOneIsRefusedWithItsCause) {
  EXPECT_THAT(MessageOf<InputError>([] { ValuesOf("(a", ""); }),
              HasSubstr("/(a/ is not a regular expression: missing )"));
}

TEST(Patterns, GroupsHaveNamesAndMayTakeNoPart) {
  const Pattern pattern("(a)|(?P<other>b*)");
  EXPECT_THAT(pattern.group_named("other"), Optional(2));
  EXPECT_EQ(pattern.group_named("absent"), std::nullopt);
  const Match match = pattern.match("").value_or(Match());
  EXPECT_FALSE(match.has(1));
  EXPECT_TRUE(match.has(2));
  EXPECT_FALSE(pattern.match("ab"));
}

TEST(Patterns, EachMatchIsReplaced) {
  const auto marked = [](const Match& match) { return "<" + match.text() + ">"; };
  EXPECT_EQ(Pattern(R"(\d*)").replace_all("a12b", marked), "<>a<12><>b<>");
}

}  // namespace
}  // namespace qa::test
