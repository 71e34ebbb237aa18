#include "qa/mock/json.h"

#include <sys/stat.h>

#include <gmock/gmock.h>

#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string ParseError(const std::string& text) {
  return test::MessageOf<InputError>([&] { ParseJson(text, "a.json"); });
}

TEST(ParseJson, AcceptsFilesAsEditorsSaveThem) {
  EXPECT_EQ(ParseJson("\xEF\xBB\xBF{\r\n  // why\r\n  \"a\": /* one */ [1]  \r\n}\r\n", "a.json"),
            Json::parse(R"({"a": [1]})"));
}

TEST(ParseJson, NamesThePlaceOfBadSyntax) {
  EXPECT_THAT(ParseError("{\n\"a\": 1,\n}"), StartsWith("a.json: parse error at line 3, column 1"));
  for (const std::string text : {"", "{} {}", "\"\xFF\"", "1e999", "{\"a\": "}) {
    EXPECT_THAT(ParseError(text), StartsWith("a.json: ")) << text;
  }
  EXPECT_LT(ParseError("\"" + std::string(100000, 'x')).size(), 400);
}

TEST(ParseJson, RefusesUtf16AndNulBytes) {
  EXPECT_THAT(ParseError("\xFF\xFE{\0}\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(ParseError("\xFE\xFF\0{\0}"s), HasSubstr("UTF-16"));
  EXPECT_THAT(ParseError("{}\0 the rest"s), HasSubstr("byte 3 is NUL"));
}

TEST(ParseJson, RefusesAKeyGivenTwiceInOneObjectOnly) {
  EXPECT_EQ(ParseError(R"({"a": {"b": 1}, "c": [], "a": 2})"),
            "a.json: the key \"a\" is given twice");
  EXPECT_EQ(ParseJson(R"({"a": [{"a": 1, "b": 2}, {"a": 1}], "b": 3})", "a.json")["b"], 3);
}

TEST(ParseJson, RefusesDeepNesting) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_TRUE(ParseJson(nested(kMaxJsonDepth), "a.json").is_array());
  for (const std::size_t depth : {kMaxJsonDepth + 1, 1000000}) {
    EXPECT_EQ(ParseError(nested(depth)), "a.json: nested deeper than 256 levels");
  }
}

TEST(ReadJsonFile, ReadsOnlyARegularFileWithinTheLimit) {
  const test::Scratch scratch;
  const auto error = [&](const char* name) {
    return test::MessageOf<InputError>([&] { ReadJsonFile(scratch / name, 3); });
  };
  EXPECT_EQ(ReadJsonFile(scratch.write("fits", "123"), 3), 123);
  scratch.write("big", "1234");
  EXPECT_THAT(error("big"), HasSubstr("/big: larger than the limit of 3 bytes"));
  EXPECT_THAT(error("absent"), HasSubstr("/absent: No such file"));
  EXPECT_THAT(error("."), HasSubstr("Is a directory"));
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(error("pipe"), HasSubstr("/pipe: not a regular file"));
}

TEST(Dump, ReplacesInvalidUtf8) { EXPECT_EQ(Dump("é\xFF\n"), "\"é\uFFFD\\n\""); }

TEST(Excerpt, CutsBetweenCharactersAndSaysSo) {
  EXPECT_EQ(Excerpt("abc", 3), "abc");
  EXPECT_EQ(Excerpt("abcd", 3), "abc... [1 more bytes]");
  EXPECT_EQ(Excerpt("a✓b", 3), "a... [4 more bytes]");
  EXPECT_THAT(Excerpt(std::string(20, '\x80'), 10),
              AllOf(StartsWith(std::string(7, '\x80')), HasSubstr("[13 more bytes]")));
}

}  // namespace
}  // namespace qa
