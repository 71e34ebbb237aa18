#include "compare/snapshot_text.h"

#include <gmock/gmock.h>

namespace qa::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSessionId = "123e4567-e89b-42d3-a456-426614174000";

std::string MaskFixtureValues(const Json& value) {
  return MaskGeneratedValues(value,
                             {{"/sandbox"},
                              [](const std::string& digits) { return digits == "0123456789ab"; },
                              [](const std::string& id) { return id == kSessionId; },
                              [](int port) { return port == 20001; }});
}

// The run is on 2 March 2027, from 12:00:00 to 12:00:10 UTC.
std::string MaskFixtureTimes(const std::string& text) {
  const auto start = std::chrono::sys_days(2027y / 3 / 2) + 12h;
  return MaskRunTimes(text, start, start + 10s);
}

bool MatchesSnapshot(const std::string& stored, const std::string& observed,
                     PlaceholderMode mode = PlaceholderMode::kByForm) {
  return ApplyPlaceholders(stored, observed, MaskFixtureTimes(observed), mode) == stored;
}

TEST(SnapshotText, MasksWhatTheRunGenerated) {
  EXPECT_EQ(
      MaskFixtureValues(std::string("/sandbox/a word-0123456789ab localhost:20001 ") + kSessionId),
      "<path:1>/a word-<token> localhost:<port> <id>");
  EXPECT_EQ(MaskFixtureValues({{kSessionId, {"/sandbox"}}}),
            "{\n  \"<id>\": [\n    \"<path:1>\"\n  ]\n}");
  EXPECT_EQ(
      MaskFixtureTimes("2027-03-02T12:00:05.5Z 2027-03-02T14:00:05+02:00 2027/03/02 2027-03-02 "
                       "Tuesday, March 2, 2027 Wall time: 0.25 seconds"),
      "<time> <time> <time> <date> <date> Wall time: <time>");
  EXPECT_EQ(MaskFixtureTimes(" \"createdAt\": 1803988805000,\n \"pid\": 7,\n \"duration_ms\": 12"),
            " \"createdAt\": \"<time>\",\n \"pid\": \"<id>\",\n \"duration_ms\": \"<time>\"");
}

TEST(SnapshotText, KeepsEveryOtherValue) {
  for (const std::string text :
       {"0.30000000000000004", "4111111111111111", "image-ba9876543210", "localhost:5432",
        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "00000000-0000-4000-8000-000000000001", "2027-03-02T12:30:00Z", "2024-01-31", "2024/01/31",
        "Jan 31, 2024", "timeout: 2.5s", "\"created\": 1700000000", "\"duration_ms\": 215000"}) {
    EXPECT_EQ(MaskFixtureTimes(MaskFixtureValues(text)), text);
  }
}

TEST(SnapshotText, APlaceholderMatchesOnlyValuesOfItsForm) {
  EXPECT_TRUE(MatchesSnapshot("<id> on <date> at localhost:<port> in <time>",
                              std::string(kSessionId) + " on 2024-01-31 at localhost:80 in 1.5s"));
  EXPECT_TRUE(MatchesSnapshot("\"created\": \"<time>\",", "\"created\": 1700000000,"));
  EXPECT_FALSE(MatchesSnapshot("on <date>", "on never"));
  EXPECT_FALSE(MatchesSnapshot("on <date>", "on 2024-01-31 or later"));
  EXPECT_FALSE(MatchesSnapshot("0.<id>", "0.6666666666666666"));
  EXPECT_TRUE(MatchesSnapshot("0.<id>", "0.6666666666666666", PlaceholderMode::kLongNumbers));
}

TEST(SnapshotText, AStoredDateStillMatchesOnThatDay) {
  EXPECT_TRUE(MatchesSnapshot("due 2027-03-02", "due 2027-03-02"));
  EXPECT_FALSE(MatchesSnapshot("due 2024-01-31", "due 2027-03-02"));
}

TEST(SnapshotText, AnyMatchesTextWithinItsLine) {
  EXPECT_TRUE(MatchesSnapshot("id <any>, by <any>.", "id a1, by b.c."));
  EXPECT_FALSE(MatchesSnapshot("id <any>", "id "));
  EXPECT_FALSE(MatchesSnapshot("id <any> ok", "id a1 failed"));
  EXPECT_FALSE(MatchesSnapshot("id <any>", "id a1\nmore"));
  const std::string observed = "new\nid a1\n2024-01-31";
  EXPECT_EQ(ApplyPlaceholders("id <any>\n<date>", observed, observed, PlaceholderMode::kOnlyAny),
            "new\nid <any>\n2024-01-31");
}

}  // namespace
}  // namespace qa::test
