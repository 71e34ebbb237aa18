#include "evidence/run.h"

#include <set>
#include <thread>

#include <gmock/gmock.h>

#include "qa/mock/json.h"
#include "support/caller_variable.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

class RunTest : public testing::Test, public test::Scratch {
 protected:
  qa::Run open(const std::string& id, const std::string& named_folder = "") const {
    const test::CallerVariable run_id("QA_RUN_ID", id);
    const test::CallerVariable folder("QA_EVIDENCE_DIR", named_folder);
    qa::Run run = CurrentRun(RunOwner::kThisProcess, path());
    OpenRun(run);
    return run;
  }

  void date(const qa::Run& run, int hours_from_now) const {
    fs::last_write_time(run.folder,
                        fs::file_time_type::clock::now() + std::chrono::hours(hours_from_now));
  }
};

TEST_F(RunTest, TheIdNamesTheOwningProcessUnlessGiven) {
  const test::CallerVariable unset("QA_RUN_ID", "");
  const std::string parent = CurrentRun(RunOwner::kParentProcess, path()).id;
  EXPECT_THAT(parent, testing::EndsWith("-" + std::to_string(getppid())));
  EXPECT_EQ(parent, CurrentRun(RunOwner::kParentProcess, path()).id);
  EXPECT_NE(parent, CurrentRun(RunOwner::kThisProcess, path()).id);
  EXPECT_TRUE(fs::is_empty(path()));
  EXPECT_EQ(open("ci/41").id, "ci/41");
}

TEST_F(RunTest, LatestFollowsDefaultRunsOnly) {
  open("first");
  open("second");
  EXPECT_EQ(open("third", path() / "mine").folder, path() / "mine");
  EXPECT_EQ(fs::read_symlink(path() / "latest"), "second");
}

TEST_F(RunTest, AnyNameGetsAFolderOfItsOwnInsideTheRoot) {
  const std::string wordy(400, 'a');
  const std::vector<std::string> names = {"..",    ".",      "../up", "a/b",       "a@b",
                                          "a%40b", "latest", "é ✓",   wordy + "1", wordy + "2"};
  std::set<fs::path> folders;
  for (const std::string& name : names) {
    const fs::path folder = fs::canonical(open(name).folder);
    EXPECT_EQ(folder.parent_path(), fs::canonical(path())) << name;
    folders.insert(folder);
  }
  EXPECT_EQ(folders.size(), names.size());
}

TEST_F(RunTest, PrunesTheOldestDefaultRunsAndNeverANamedFolder) {
  date(open("named", path() / "named"), -1000);
  date(open("adopted"), -1000);
  date(open("another", path() / "latest"), -1000);
  for (int number = 0; number < kKeptRuns + 2; ++number) {
    date(open(std::to_string(number)), number - 100);
  }
  for (int number = 0; number < kKeptRuns + 2; ++number) {
    EXPECT_EQ(fs::exists(path() / std::to_string(number)), number >= 2) << number;
  }
  EXPECT_TRUE(fs::exists(path() / "named"));
  EXPECT_TRUE(fs::exists(path() / "adopted"));
}

TEST_F(RunTest, ARunThatTheUserRenamedCopiedOrAddedToIsNotPruned) {
  fs::rename(open("renamed").folder, path() / "keep");
  fs::copy(open("copied").folder, path() / "copy", fs::copy_options::recursive);
  fs::rename(open("restored").folder, path() / "backup");
  fs::copy(path() / "backup", path() / "restored", fs::copy_options::recursive);
  write(open("annotated").folder / "A.B@pi/notes.txt", "mine");
  const qa::Run plain = open("plain");
  write(NextAttempt(plain, "A.B/pi").folder / "output/pi.out", "text");
  for (const char* name : {"verdict.txt", "qa-plan.0a.json", "report-2/report.html"})
    write(plain.folder / name, "text");
  for (const fs::directory_entry& entry : fs::directory_iterator(path()))
    date({.folder = entry}, -1);

  for (int number = 0; number < kKeptRuns; ++number) open(std::to_string(number));

  for (const char* name : {"keep", "copy", "restored", "annotated"})
    EXPECT_TRUE(fs::exists(path() / name)) << name;
  for (const char* name : {"copied", "plain"}) EXPECT_FALSE(fs::exists(path() / name)) << name;
}

TEST_F(RunTest, AUsersOwnLatestIsRefusedAndKept) {
  const auto expect_refusal = [&] {
    EXPECT_THAT(test::MessageOf<InputError>([&] { open("id"); }),
                testing::HasSubstr("latest is not a link created by QA Lanes"));
  };
  write("latest", "mine");
  expect_refusal();
  EXPECT_EQ(read("latest"), "mine");
  write("release/notes.txt", "mine");
  for (const char* target : {"release", "../elsewhere"}) {
    fs::remove(path() / "latest");
    fs::create_symlink(target, path() / "latest");
    expect_refusal();
    EXPECT_EQ(fs::read_symlink(path() / "latest"), target);
  }
}

TEST_F(RunTest, AUsersEntryWithTheNameOfTheCacheIsNeitherUsedNorRemoved) {
  const test::CallerVariable agents("QA_AGENT_CACHE", path() / "absent");
  const fs::path file = write("mine/.qa-lanes-cache/shared/id/file", "mine");
  fs::create_directory_symlink(open("default").cache, path() / "mine/.qa-lanes-cache-2");
  const qa::Run run = open("id", path() / "mine");
  EXPECT_EQ(OpenSharedFolder(run), path() / "mine/.qa-lanes-cache-3/shared/id");
  CloseRun(run);
  EXPECT_FALSE(fs::exists(run.cache));
  EXPECT_TRUE(fs::exists(file));
  EXPECT_TRUE(fs::exists(path() / "mine/.qa-lanes-cache-2"));
}

TEST_F(RunTest, ARunThatIsStillGoingOnIsNotPruned) {
  const test::CallerVariable no_id("QA_RUN_ID", "");
  const test::CallerVariable no_folder("QA_EVIDENCE_DIR", "");
  const qa::Run running = CurrentRun(RunOwner::kParentProcess, path());
  qa::Run ended = running;
  ended.folder = path() / "ended";
  ended.owner = "of-an-earlier-process-" + std::to_string(getppid());
  for (const qa::Run& run : {running, ended}) {
    OpenRun(run);
    date(run, -1);
  }
  for (int number = 0; number <= kKeptRuns; ++number) open(std::to_string(number));
  EXPECT_TRUE(fs::exists(running.folder));
  EXPECT_FALSE(fs::exists(ended.folder));
}

TEST_F(RunTest, ANamedFolderMovesTheCacheOutOfTheBuildAndOutOfTheEvidence) {
  fs::create_directory(path() / "agents");
  const test::CallerVariable agents("QA_AGENT_CACHE", path() / "agents");
  EXPECT_EQ(open("id").cache, path() / ".qa-lanes-cache");
  EXPECT_EQ(open("id", path() / "mine").cache, path() / "agents/.qa-lanes-cache");
}

TEST_F(RunTest, WithNoOtherPlaceTheCacheIsInTheEvidenceUntilTheRunEnds) {
  const test::CallerVariable agents("QA_AGENT_CACHE", path() / "absent");
  const qa::Run run = open("id", path() / "mine");
  EXPECT_EQ(OpenSharedFolder(run), path() / "mine/.qa-lanes-cache/shared/id");
  CloseRun(run);
  EXPECT_TRUE(fs::is_empty(run.folder));
}

TEST_F(RunTest, ANewRunSurvivesAClockThatWasSetBack) {
  for (int number = 0; number < kKeptRuns; ++number) date(open(std::to_string(number)), 100);
  EXPECT_TRUE(fs::exists(open("new").folder));
}

TEST_F(RunTest, AnUnwritableFolderIsNamedWithItsCause) {
  const fs::path folder = write("file", "") / "evidence";
  EXPECT_THAT(
      test::MessageOf<InputError>([&] { open("id", folder); }),
      testing::StartsWith(folder.string() + ": cannot write the evidence folder: Not a directory"));
}

TEST_F(RunTest, ConcurrentAttemptsGetNumbersOfTheirOwn) {
  const qa::Run run = open("id");
  std::vector<int> numbers(6);
  std::vector<std::jthread> threads;
  threads.reserve(numbers.size());
  for (int& number : numbers) {
    threads.emplace_back([&] { number = NextAttempt(run, "A.B/pi").number; });
  }
  threads.clear();
  EXPECT_THAT(numbers, testing::UnorderedElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(NextAttempt(run, "A.B/pi").folder, path() / "id/A.B@pi/attempt-7");
}

}  // namespace
}  // namespace qa
