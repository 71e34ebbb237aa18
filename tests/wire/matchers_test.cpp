#include "qa/matchers.h"

namespace qa {
namespace {

using namespace testing;

template <typename Value, typename Expected>
std::string Explanation(const Value& value, const Expected& matcher) {
  StringMatchResultListener listener;
  EXPECT_FALSE(ExplainMatchResult(matcher, value, &listener));
  return listener.str();
}

TEST(JsonPattern, AllowsFurtherMembersAndNamesTheFirstMisfit) {
  const Json value = Json::parse(R"({"a": {"b": 1, "c": null}, "list": [{"x": 1, "y": 2}]})");
  const auto misfit = [&](const char* pattern) { return Misfit(value, Json::parse(pattern)); };
  EXPECT_EQ(misfit("{}"), "");
  EXPECT_EQ(misfit(R"({"a": {"b": 1.0, "c": null}, "list": [{"y": 2}]})"), "");
  EXPECT_EQ(misfit(R"({"a": {"b": "1"}})"), "/a/b is 1");
  EXPECT_EQ(misfit(R"({"a": {"d": null}})"), "/a/d is missing");
  EXPECT_EQ(misfit(R"({"list": [{"x": 2}]})"), "/list/0/x is 1");
  EXPECT_EQ(misfit(R"({"list": []})"), R"(/list is [{"x":1,"y":2}])");
  EXPECT_EQ(Misfit("text", Json::object()), "the value is \"text\"");
}

TEST(JsonPattern, ReadsWithoutThrowing) {
  const Json value = Json::parse(R"({"a": [{"b": "x"}], "n": 1})");
  EXPECT_EQ(TextAt(value, "/a/0/b"), "x");
  EXPECT_EQ(TextAt(value, "/n"), "");
  for (const char* absent : {"/a/1", "/a/b", "/n/deeper", "/z"}) {
    EXPECT_TRUE(At(value, absent).is_null()) << absent;
  }
  EXPECT_THAT(EachAt({value, "text", value}, "/n"), ElementsAre(1, 1));
}

TEST(Matchers, HasJsonExplainsItself) {
  const Json frame = {{"id", 1}, {"ok", false}};
  EXPECT_THAT(frame, HasJson({{"id", 1}}));
  EXPECT_EQ(Explanation(frame, HasJson({{"ok", true}})), "where /ok is false");
}

TEST(Matchers, InOrderWantsASubsequence) {
  const std::vector<std::string> words = {"b", "a", "x", "b"};
  EXPECT_THAT(words, InOrder("a", StartsWith("b")));
  EXPECT_THAT(words, Not(InOrder("a", "a")));
  EXPECT_THAT(std::vector<int>(), Not(InOrder(1)));
  EXPECT_EQ(Explanation(words, InOrder("x", "a")),
            "where 1 came in order, and then none that is equal to \"a\"");
  EXPECT_THAT(Json::parse(R"([{"n": 1}, {"n": 2}])"),
              InOrder(HasJson({{"n", 1}}), HasJson({{"n", 2}})));
}

TEST(Matchers, ExactlyOnceRefusesNoneAndTwo) {
  const std::vector<int> numbers = {1, 2, 2};
  EXPECT_THAT(numbers, AllOf(ExactlyOnce(1), Not(ExactlyOnce(2)), Not(ExactlyOnce(3))));
}

}  // namespace
}  // namespace qa
