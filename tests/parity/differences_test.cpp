#include "parity/differences.h"

#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compare/align.h"
#include "compare/normaliser.h"
#include "qa/outcome.h"
#include "support/message_of.h"

namespace qa {
namespace {

using namespace testing;

std::string Uuid(unsigned number) {
  return fmt::format("{:08x}-0000-7000-8000-000000000000", number);
}

Recording OneClient(std::vector<NamedFrame> frames) { return {{{"alice", std::move(frames)}}}; }
NamedFrame Named(const std::string& name, Json params = {}) {
  return {name, {{"method", name}, {"params", std::move(params)}}};
}

std::vector<std::string> Lines(const Recording& oracle, const Recording& candidate) {
  std::vector<std::string> lines;
  for (const Difference& one : Differences(oracle, candidate)) {
    lines.push_back(fmt::format("{} {} {} {} {}", one.kind, one.frame, one.path, Dump(one.oracle),
                                Dump(one.candidate)));
  }
  return lines;
}

std::vector<std::string> LinesOfValues(const char* oracle, const char* candidate) {
  return Lines(OneClient({{"f", Json::parse(oracle)}}), OneClient({{"f", Json::parse(candidate)}}));
}

TEST(Normaliser, ReplacesIdsTimesPortsAndFoldersAndNothingElse) {
  const Json frame = {
      {"path", "/sandbox/2026/12/25/rollout-2026-12-25T17-00-00-" + Uuid(1) + ".jsonl"},
      {"createdAt", 17},
      {"pid", 4},
      {"count", 17},
      {"format", 2},
      {"text", "ws://127.0.0.1:4711 v1.2.3 took 0.25 seconds"}};

  EXPECT_EQ(Normalised(frame, {"/sandbox", ""}, [](const std::string&) { return "<id>"; }),
            Json({{"path", "<path:1>/<time>/rollout-<time>-<id>.jsonl"},
                  {"createdAt", "<time>"},
                  {"pid", "<id>"},
                  {"count", 17},
                  {"format", 2},
                  {"text", "ws://127.0.0.1:<port> v1.2.3 took <time>"}}));
}

TEST(Differences, ADigestOrALongNumberIsNoId) {
  EXPECT_THAT(LinesOfValues(R"({"sum": "0123456789abcdef", "total": "0.30000000000000004"})",
                            R"({"sum": "fedcba9876543210", "total": "0.66666666666666666"})"),
              ElementsAre(StartsWith("value f /sum"), StartsWith("value f /total")));
  EXPECT_THAT(LinesOfValues(R"({"turnIds": ["0123456789abcdef"], "text": "msg_00000000aaaaaaaa"})",
                            R"({"turnIds": ["fedcba9876543210"], "text": "msg_11111111bbbbbbbb"})"),
              IsEmpty());
}

TEST(Differences, TheIdentityOfAnIdIsStillChecked) {
  EXPECT_THAT(Lines(OneClient({Named("start", Uuid(1)), Named("end", Uuid(1))}),
                    OneClient({Named("start", Uuid(5)), Named("end", Uuid(6))})),
              ElementsAre(R"(value end /params "<id:1>" "<id:2>")"));
}

TEST(Differences, EachHasAPathAndBothValues) {
  EXPECT_THAT(LinesOfValues(R"({"a/b": 1, "gone": null, "list": [1, 2, 3]})",
                            R"({"a/b": "1", "list": [1, 9, 2, 3], "new": 0})"),
              ElementsAre(R"(value f /a~1b 1 "1")", "missing f /gone null null",
                          "extra f /list/1 null 9", "extra f /new null 0"));
}

TEST(Differences, AReorderedArrayIsAnOrder) {
  EXPECT_THAT(LinesOfValues("[1, 2, 3]", "[3, 2, 1]"), ElementsAre("order f  [1,2,3] [3,2,1]"));
  EXPECT_THAT(LinesOfValues(R"([{"name": "a"}, {"name": "b"}])",
                            R"([{"name": "b", "x": 1}, {"name": "a", "x": 1}])"),
              Contains(StartsWith("order")));
}

TEST(Differences, AFrameThatLeaksToAFurtherClientIsARecipient) {
  const Recording oracle = {{{"alice", {Named("secret")}}, {"bob", {Named("hello")}}}};
  const Recording candidate = {
      {{"alice", {Named("secret")}}, {"bob", {Named("hello"), Named("secret")}}}};

  EXPECT_THAT(Lines(oracle, candidate), ElementsAre(R"(recipient secret  ["alice"] ["bob"])"));
  EXPECT_THAT(Lines(candidate, oracle), ElementsAre(R"(recipient secret  ["bob"] ["alice"])"));
}

TEST(Differences, SequencesPastTheLimitAreRefused) {
  const std::vector<Element> many(kLongestAlignment + 1, {"a", "a"});
  EXPECT_THAT(Align(many, many).kept, SizeIs(many.size()));
  EXPECT_THAT(test::MessageOf<HarnessError>([&] {
                Align(many, {{"b", "b"}});
              }),
              HasSubstr("more than 5000"));
}

// One behaviour, from `seed`, with the ids, times and folder of one `run`.
Recording RandomRun(unsigned seed, unsigned run) {
  std::mt19937 random(seed);
  const std::string root = fmt::format("/sandbox{}", run);
  std::vector<NamedFrame> frames;
  for (unsigned index = 0, count = 2 + random() % 12; index < count; ++index) {
    const unsigned which = random() % 4;
    const std::string id = Uuid(run * 1000 + (run % 2 == 0 ? which : 9 - which));
    frames.push_back(
        Named(fmt::format("kind{}", random() % 3), {{"id", id},
                                                    {"number", index},
                                                    {"startedAt", run * index},
                                                    {"file", fmt::format("{}/{}", root, id)}}));
  }
  return {{{"alice", frames}}, {root}};
}

TEST(NormaliserProperty, OnlyAChangeOfBehaviourIsADifferenceAndEachIsOne) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const Recording oracle = RandomRun(seed, 1);
    Recording inserted = RandomRun(seed, 2);
    Recording swapped = inserted;
    ASSERT_THAT(Lines(oracle, inserted), IsEmpty());

    std::vector<NamedFrame>& frames = inserted.frames["alice"];
    const unsigned place = seed % (frames.size() - 1);
    frames.insert(frames.begin() + place, Named("kind1", Uuid(7)));
    ASSERT_THAT(Lines(oracle, inserted), ElementsAre(StartsWith("extra kind1")));
    ASSERT_THAT(Lines(inserted, oracle), ElementsAre(StartsWith("missing kind1")));

    std::swap(swapped.frames["alice"][place], swapped.frames["alice"][place + 1]);
    ASSERT_THAT(Lines(oracle, swapped), ElementsAre(StartsWith("order")));
    std::swap(swapped.frames["alice"].front(), swapped.frames["alice"].back());
    ASSERT_THAT(Lines(oracle, swapped), Each(StartsWith("order")));
  }
}

}  // namespace
}  // namespace qa
