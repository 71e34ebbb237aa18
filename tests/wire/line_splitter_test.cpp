#include "wire/line_splitter.h"

#include <random>

#include <gmock/gmock.h>

namespace qa {
namespace {

TEST(LineSplitter, AnySlicingGivesTheLinesUpToTheFirstThatIsTooLong) {
  constexpr std::size_t kLimit = 24;
  const std::vector<std::string> pieces = {"a", "{}", " ", "\r", "π", "\u2028", {'\0'}, "\xFF"};
  int overflows = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::string stream;
    std::vector<std::string> expected;
    bool too_long = false;
    for (auto lines = random() % 8; lines > 0; --lines) {
      std::string line;
      for (auto n = random() % 18; n > 0; --n) line += pieces[random() % pieces.size()];
      line += '.';
      stream += line + (random() % 2 ? "\n" : "\r\n") + (random() % 4 ? "" : " \r\n");
      too_long = too_long || line.size() > kLimit;
      if (!too_long) expected.push_back(line);
    }

    LineSplitter splitter(kLimit);
    std::vector<std::string> found;
    for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
      size = random() % (seed % 2 ? 3 : 80);
      for (const std::string& line : splitter.feed(stream.substr(at, size))) found.push_back(line);
    }
    ASSERT_EQ(found, expected) << "seed " << seed;
    ASSERT_EQ(splitter.overflowed(), too_long) << "seed " << seed;
    overflows += too_long ? 1 : 0;
  }
  EXPECT_THAT(overflows, testing::AllOf(testing::Gt(100), testing::Lt(1900)));
}

TEST(LineSplitter, RefusesAnEndlessLineWithoutWaitingForItsEnd) {
  LineSplitter splitter(4);
  splitter.feed("12345");
  EXPECT_TRUE(splitter.overflowed());
}

}  // namespace
}  // namespace qa
