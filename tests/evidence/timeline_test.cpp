#include "qa/timeline.h"

#include <sstream>
#include <thread>

#include <gmock/gmock.h>

#include "support/caller_variable.h"
#include "support/scratch.h"

namespace qa {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class TimelineTest : public testing::Test, public test::Scratch {
 protected:
  std::vector<Json> events() const {
    std::vector<Json> parsed;
    std::istringstream lines(read("timeline.jsonl"));
    for (std::string line; std::getline(lines, line);) parsed.push_back(ParseJson(line, "line"));
    return parsed;
  }

  Timeline timeline_{path()};
};

TEST_F(TimelineTest, StoresAnEventAtOnceAndRedacted) {
  timeline_.redactor().add_secret("hunter22");
  timeline_.record({"model:parent",
                    "request",
                    "hunter22\xFF",
                    {{"key", "hunter22"}},
                    timeline_.started_at() + std::chrono::microseconds(1500)});
  EXPECT_EQ(events().at(0), Json::parse(R"({"t_ms": 1.5, "row": "model:parent", "kind": "request",
    "summary": "[redacted]\ufffd", "detail": {"key": "[redacted]"}})"));
  EXPECT_EQ(timeline_.write_error(), "");
}

TEST_F(TimelineTest, ThreadsKeepTheirLinesWhole) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int left = 50; left > 0; --left) timeline_.record({"a", "b", std::string(5000, 'c')});
    });
  }
  threads.clear();
  EXPECT_EQ(events().size(), 200);
}

TEST_F(TimelineTest, MasksASecretThatArrivesInTwoPieces) {
  timeline_.redactor().add_secret("hunter22");
  timeline_.append_file("output/a.out", "one\nkey hunt");
  EXPECT_EQ(read("output/a.out"), "one\n");
  timeline_.append_file("output/a.out", "er22\nrest");
  timeline_.flush();
  EXPECT_EQ(read("output/a.out"), "one\nkey [redacted]\nrest");
}

TEST_F(TimelineTest, AnEndlessLineIsStoredInPiecesThatSplitNoSecret) {
  timeline_.redactor().add_secret("hunter22");
  const std::size_t length = std::size_t{2} << 20;
  timeline_.append_file("a.out", std::string(length, '.') + "hunt");
  EXPECT_GT(read("a.out").size(), length / 2);
  timeline_.append_file("a.out", "er22\n");
  EXPECT_EQ(read("a.out").substr(length - 1), ".[redacted]\n");
}

TEST_F(TimelineTest, TheDestructorStoresTheLastLine) {
  Timeline(path()).append_file("a.out", "no newline");
  EXPECT_EQ(read("a.out"), "no newline");
}

TEST_F(TimelineTest, CutsALargeFileOnceAndSaysSo) {
  const std::string line = std::string((1 << 20) - 1, '.') + "\n";
  for (int left = 10; left > 0; --left) timeline_.append_file("a.out", line);
  EXPECT_EQ(read("a.out").substr(Timeline::kMaxFileBytes), "\n[a.out was cut at 8388608 bytes]\n");
  ASSERT_EQ(events().size(), 1);
  EXPECT_EQ(events()[0]["kind"], "cut");
}

TEST_F(TimelineTest, CutsItselfAndSaysSo) {
  timeline_.record({"scenario", "first"});
  timeline_.record({"scenario", "huge", "", std::string(Timeline::kMaxTimelineBytes, '.')});
  timeline_.record({"scenario", "late"});
  ASSERT_EQ(events().size(), 2);
  EXPECT_EQ(events()[1]["kind"], "cut");
}

TEST_F(TimelineTest, KeepsTheFirstWriteError) {
  std::filesystem::create_symlink("/dev/full", path() / "timeline.jsonl");
  write("output", "a file in the folder's place");
  timeline_.record({"scenario", "lost"});
  timeline_.append_file("output/a.out", "lost\n");
  EXPECT_THAT(timeline_.write_error(), EndsWith("timeline.jsonl: No space left on device"));
}

TEST_F(TimelineTest, TracesToStderrOnRequest) {
  const test::CallerVariable trace("QA_TRACE", "1");
  const test::CallerVariable secret("MY_TOKEN", "hunter22");
  const auto record = [&] {
    Timeline(path()).record({"client:a", "sent", "key hunter22"});
    _exit(0);
  };
  EXPECT_EXIT(record(), testing::ExitedWithCode(0), HasSubstr("ms] client:a sent: key [redacted]"));
}

}  // namespace
}  // namespace qa
