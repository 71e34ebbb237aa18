#include "base/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace qa {
namespace {

TEST(Files, ReadingAFifoOrADeviceEndsAtOnce) {
  const test::Scratch scratch;
  ASSERT_EQ(mkfifo((scratch / "fifo").c_str(), 0600), 0);
  EXPECT_EQ(ReadFile(scratch / "fifo"), "");
  EXPECT_EQ(ReadFile("/dev/zero"), "");
  EXPECT_EQ(ReadFileUpTo(scratch.write("file", "1234"), 4), "1234");
  EXPECT_EQ(ReadFileUpTo(scratch / "file", 3), std::nullopt);
  EXPECT_EQ(ReadFileUpTo("/proc/self/status", 3), std::nullopt);
}

TEST(Files, ReplacingSparesAFileWithTheDraftsName) {
  const test::Scratch scratch;
  const std::string draft = "file." + std::to_string(gettid()) + ".partial";
  std::filesystem::create_symlink(scratch.write("other", "the user's"), scratch / draft);
  ReplaceFile(scratch / "file", "new");
  EXPECT_EQ(scratch.read("file"), "new");
  EXPECT_EQ(scratch.read(draft), "the user's");
}

}  // namespace
}  // namespace qa
