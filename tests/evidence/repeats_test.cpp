#include "base/repeats.h"

#include <random>

#include <gmock/gmock.h>

#include "qa/json_pattern.h"
#include "qa/timeline.h"
#include "support/scratch.h"

namespace qa {
namespace {

TEST(Repeats, ATimelineStoresEachPartOfARequestOnce) {
  const test::Scratch scratch;
  const std::string system(5000, 's');
  const std::string tool(5000, 't');
  Timeline timeline(scratch.path());
  for (const char* prompt : {"one", "two", "three"}) {
    timeline.record({"model:main",
                     "request",
                     "",
                     {{"body", {{"system", system}, {"tools", {tool}}, {"prompt", prompt}}}}});
  }
  const std::string stored = scratch.read("timeline.jsonl");
  EXPECT_LT(stored.size(), 11000);
  const Json last = JsonLines(stored).back();
  EXPECT_EQ(last["detail"]["body"],
            Json::parse(R"({"system": null, "tools": [null], "prompt": "three"})"));
  EXPECT_EQ(last["again"], JsonLines(stored).front()["first"]);
  EXPECT_EQ(last["schema"], 2);
}

TEST(Repeats, WhatIsRestoredIsWhatWasSent) {
  std::mt19937 random(19);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases each time.
  const std::vector<Json> parts = {nullptr,
                                   "short",
                                   std::string(300, 'a'),
                                   std::string(300, 'b'),
                                   {{"again", std::string(300, 'a')}},
                                   Json::array()};
  const auto part = [&] { return parts[random() % parts.size()]; };
  RepeatRemover remover;
  RepeatRestorer restorer;
  std::size_t restored = 0;
  for (int number = 0; number < 200; ++number) {
    const Json body = {
        {"a/b~c", part()}, {"", part()}, {"0", Json::array({part(), part(), part()})}};
    const Json sent = {{"kind", "request"}, {"detail", {{"body", body}}}};
    Json event = sent;
    remover.shorten(event);
    restored += restorer.restore(event);
    ASSERT_EQ(event, sent);
  }
  EXPECT_GT(restored, 100000);
}

}  // namespace
}  // namespace qa
