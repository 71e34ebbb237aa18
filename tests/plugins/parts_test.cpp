#include <gmock/gmock.h>

#include "base/secret_shapes.h"
#include "base/validator.h"
#include "compare/line_diff.h"
#include "runner/sample_arguments.h"
#include "runner/workers.h"
#include "target/renamed_tool.h"
#include "wire/http_frames.h"

namespace qa::test {
namespace {

using namespace testing;

TEST(LineDiff, ShowsEachRunUnderItsLineAndTheLineAbove) {
  EXPECT_EQ(LineDiff("a\nb\nc\nd\n", "a\nb\nc\nd\n"), "");
  EXPECT_EQ(LineDiff("a\nb\nc\nd\n", "a\nB\nc\nd\ne\n"),
            "@ line 2\n  a\n- b\n+ B\n@ line 5\n  d\n+ e\n");
}

TEST(LineDiff, ShowsWhereALongLineDiffers) {
  const std::string start(5000, 'x');
  EXPECT_THAT(LineDiff(start + " old", start + " new"),
              AllOf(HasSubstr("x old\n"), HasSubstr("x new\n"), SizeIs(Lt(200))));
}

TEST(LineDiff, HasNoLimitOnTheLineCount) {
  std::string middle;
  for (int number = 0; number < 20'000; ++number) middle += std::to_string(number) + "\n";
  EXPECT_EQ(LineDiff("old\n" + middle + "gone\nend\n", "new\nmore\n" + middle + "end\n"),
            "@ line 1\n- old\n+ new\n+ more\n@ line 20002\n  19999\n- gone\n");
  EXPECT_THAT(LineDiff(middle, "other"),
              AllOf(StartsWith("@ line 1\n- 0\n"), EndsWith("+ other\n")));
}

TEST(HttpFrames, AreTheSameHoweverTheBytesArrive) {
  const std::string bytes =
      "HTTP/1.1 202 Accepted\r\ncontent-length: 0\r\n\r\n"
      "HTTP/1.1 200 OK\r\ncontent-length: 7\r\n\r\n{\"a\":1}"
      "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
      "12\r\nid: 1\r\ndata: \r\n\r\nd\r\n"
      "e\r\nata: {\"b\":2}\n\n\r\n";
  for (std::size_t piece = 1; piece <= bytes.size(); ++piece) {
    std::vector<std::string> seen;
    const auto note = [&](std::string_view text) { seen.emplace_back(text); };
    const HttpFrameReader read = ReadHttpResponses({note, note, note});
    for (std::size_t at = 0; at < bytes.size(); at += piece) read(bytes.substr(at, piece));
    ASSERT_THAT(seen, ElementsAre("202 Accepted", "200 OK", "{\"a\":1}", "200 OK", "{\"b\":2}"))
        << piece;
  }
}

TEST(HttpFrames, EndWhereTheHttpDoes) {
  std::vector<std::string> seen;
  const auto note = [&](std::string_view text) { seen.emplace_back(text); };
  const HttpFrameReader read = ReadHttpRequests({note, note, note});
  read("POST /mcp HTTP/1.1\r\ncontent-length: 2\r\n\r\n{}\x01\x02\r\n\r\nGET / HTTP/1.1\r\n\r\n");
  EXPECT_THAT(seen, ElementsAre("POST /mcp", "{}", "bad method"));
}

std::vector<std::string> ReadResponseUntilClose(const std::string& bytes) {
  std::vector<std::string> events;
  const auto record = [&](std::string_view text) { events.emplace_back(text); };
  const HttpFrameReader read = ReadHttpResponses({record, record, record});
  read(bytes);
  read({});
  return events;
}

TEST(HttpFrames, ConnectionCloseEndsOnlyABodyWithoutALength) {
  EXPECT_THAT(ReadResponseUntilClose("HTTP/1.0 200 OK\r\n\r\n{}"), ElementsAre("200 OK", "{}"));
  EXPECT_THAT(ReadResponseUntilClose("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{}"),
              ElementsAre("200 OK"));
  EXPECT_THAT(ReadResponseUntilClose("HTTP/1.1 2"), IsEmpty());
}

TEST(HttpFrames, LargeHeadersAreParsedOrReported) {
  const auto build_response = [](std::size_t value_bytes) {
    return "HTTP/1.1 200 OK\r\nx-trace: " + std::string(value_bytes, 'x') +
           "\r\ncontent-length: 2\r\n\r\n{}";
  };
  EXPECT_THAT(ReadResponseUntilClose(build_response(20'000)), ElementsAre("200 OK", "{}"));
  for (const std::size_t value_bytes : {100'000, 2'000'000})
    EXPECT_THAT(ReadResponseUntilClose(build_response(value_bytes)),
                ElementsAre(ContainsRegex("large|limit")));
}

TEST(RenamedTool, IsFoundByItsDescriptionOrElseByItsLetters) {
  const mock::Request request = {.tools = {{"read", "", "Finds a note."},
                                           {"mcp_my_notes_search_1f", "", "[notes] Finds a note."},
                                           {"mcp_my_notes_search_2c", "", "Finds a tag."},
                                           {"mcp-my-notes-add-one", "", ""}}};
  EXPECT_EQ(FindRenamedTool(request, "mcp_my-notes_search.all", "Finds a note."),
            &request.tools[1]);
  EXPECT_EQ(FindRenamedTool(request, "mcp_my-notes_add.one", ""), &request.tools[3]);
  EXPECT_EQ(FindRenamedTool(request, "mcp_my-notes_search.all", "Finds a"), nullptr);
  EXPECT_EQ(FindRenamedTool(request, "mcp_my-notes_search.all", ""), nullptr);
}

TEST(SampleArguments, FitTheirSchema) {
  const Json schema =
      Json::parse(R"({"type": "object", "required": ["a", "b", "c", "d", "e", "f", "g"],
      "properties": {"a": {"type": "string", "minLength": 3}, "b": {"type": "integer", "minimum": 10},
                     "c": {"enum": ["x", "y"]}, "d": {"type": "array", "minItems": 2, "items": {"$ref": "#/$defs/point"}},
                     "e": {"anyOf": [{"type": "boolean"}, {"type": "null"}]}, "f": {"type": "number", "exclusiveMinimum": 5},
                     "g": {"type": "number", "maximum": -2}},
      "$defs": {"point": {"type": "object", "required": ["x"], "properties": {"x": {"type": "number"}}}}})");
  EXPECT_EQ(Validate(schema, SampleArguments(schema), 10'000).misfit, "");
}

TEST(SampleArguments, EndForASchemaThatNeverDoes) {
  EXPECT_TRUE(
      SampleArguments(
          Json::parse(
              R"({"required": ["a", "b"], "properties": {"a": {"$ref": "#"}, "b": {"$ref": "#"}}})"))
          .contains("a"));
}

TEST(LearnSecrets, FindsTheValueAndSparesTheWordsAroundIt) {
  for (const std::string text :
       {R"(const apiKey: string = "hunter2hunter2")", "Authorization: token hunter2hunter2",
        "curl -s -u bob:hunter2hunter2 x", "mysql -u root -phunter2hunter2",
        "DB_PASSWORD=ab$hunter2 run", "serve --api-key hunter2hunter2",
        R"({"token": "hunter2hunter2"})", "password: hunter2hunter2",
        "key sk-hunter2hunter2hunter2"}) {
    mock::Redactor redactor;
    LearnSecrets(text + "\ninterface Login { password: string; token: Secret }", redactor);
    EXPECT_THAT(redactor.text(text), Not(HasSubstr("hunter2")));
    EXPECT_EQ(redactor.text("strings of a Secret"), "strings of a Secret");
  }
}

TEST(Workers, GiveNoTextForAJobThatDiesOrOverstays) {
  const Duration patience = std::chrono::seconds(60);
  std::map<std::size_t, std::string> texts;
  RunJobs({{[] { return "fine"; }, patience},
           {[]() -> std::string { _exit(3); }, patience},
           {[] { return std::to_string(pause()); }, Duration(50)}},
          2, [&](std::size_t job, const std::string& text) { texts[job] = text; });
  EXPECT_THAT(texts, ElementsAre(Pair(0, "fine"), Pair(1, ""), Pair(2, "")));
}

}  // namespace
}  // namespace qa::test
