#include <cstdio>

#include <gtest/gtest.h>

#include "qa/lane.h"

namespace {

bool main_ran = false;

TEST(Plain, SeesWhatMainDid) { EXPECT_TRUE(main_ran); }

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  main_ran = true;
  std::printf("a banner with no end of line");
  return argc > 1 && std::string(argv[1]) == "wrong" ? RUN_ALL_TESTS() : qa::RunAllTests();
}
