#include "qa/sandbox.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <future>

#include <gmock/gmock.h>

#include "base/absence.h"
#include "base/digest.h"
#include "base/files.h"
#include "qa/outcome.h"
#include "support/caller_variable.h"
#include "support/ordinary_user.h"
#include "support/scratch.h"

namespace qa::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

auto Refuses(const std::string& cause) { return ThrowsMessage<HarnessError>(HasSubstr(cause)); }

// The root of a run that was killed.
fs::path AbandonedRoot() {
  const Scratch scratch;
  if (const pid_t child = fork(); child == 0) {
    Sandbox sandbox;
    fs::permissions(sandbox.write("locked/file", "x").parent_path(), fs::perms::none);
    scratch.write("root", sandbox.root().native());
    raise(SIGKILL);
  } else {
    waitpid(child, nullptr, 0);
  }
  return scratch.read("root");
}

// A test that runs beside this one may be in the middle of sweeping it.
bool IsGone(const fs::path& root) {
  const Descriptor folder(open(root.c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_SH);
  return !fs::exists(root);
}

TEST(Sandbox, HasPrivateFoldersAndAShortRoot) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.root().parent_path(), fs::canonical("/var/tmp"));
  EXPECT_LT(sandbox.root().native().size(), 40);
  for (const fs::path& folder :
       {sandbox.root(), sandbox.home(), sandbox.project(), sandbox.tmp()}) {
    EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all) << folder;
  }
}

TEST(Sandbox, RemovesLockedAndVeryDeepTreesButNotWhatLinksPointTo) {
  const OrdinaryUser user;
  const Scratch outside;
  outside.write("precious", "x");
  fs::path root;
  {
    Sandbox sandbox;
    root = sandbox.root();
    fs::create_directory_symlink(outside.path(), sandbox.project() / "link");
    fs::permissions(sandbox.write("read-only/a", "x").parent_path(), fs::perms(0500));
    fs::permissions(sandbox.write("closed/b", "x").parent_path(), fs::perms::none);
    Descriptor folder(open(sandbox.tmp().c_str(), O_RDONLY));
    const std::string name(200, 'd');
    for (int depth = 0; depth < 30; ++depth) {
      ASSERT_EQ(mkdirat(folder.get(), name.c_str(), 0700), 0);
      folder = Descriptor(openat(folder.get(), name.c_str(), O_RDONLY));
    }
  }
  EXPECT_FALSE(fs::exists(root));
  EXPECT_EQ(outside.read("precious"), "x");
}

TEST(Sandbox, SweepsTheRootOfADeadRunAndSparesALiveOne) {
  const OrdinaryUser user;
  const Sandbox live;
  const fs::path dead = AbandonedRoot();
  const Sandbox next;
  EXPECT_TRUE(IsGone(dead));
  EXPECT_TRUE(fs::exists(live.project()));
}

TEST(Sandbox, TheSweepSparesANamesakeAndARenamedRoot) {
  const Scratch scratch;
  const CallerVariable moved("QA_SANDBOX_DIR", scratch.path());
  scratch.write("qa-sandbox.backup/notes", "the user's");
  fs::rename(AbandonedRoot(), scratch / "qa-sandbox.saved1");
  const Sandbox next;
  EXPECT_EQ(scratch.read("qa-sandbox.backup/notes"), "the user's");
  EXPECT_TRUE(fs::exists(scratch / "qa-sandbox.saved1/project"));
}

TEST(Sandbox, TheSweepRemovesARootThatWasKilledBeforeItsMarker) {
  const Scratch scratch;
  const CallerVariable moved("QA_SANDBOX_DIR", scratch.path());
  ASSERT_EQ(mkdir((scratch / "qa-sandbox.Ab3dEf").c_str(), 0700), 0);
  const Sandbox next;
  EXPECT_FALSE(fs::exists(scratch / "qa-sandbox.Ab3dEf"));
}

TEST(Sandbox, RefusesToReadAFileOverTheLimit) {
  Sandbox sandbox;
  fs::resize_file(sandbox.write("sparse", ""), Sandbox::kMaxReadBytes);
  EXPECT_EQ(sandbox.read("sparse").size(), Sandbox::kMaxReadBytes);
  fs::resize_file(sandbox.project() / "sparse", std::uintmax_t{50} << 30);
  EXPECT_THAT([&] { sandbox.read("sparse"); },
              ThrowsMessage<InputError>(
                  HasSubstr("sparse: it has 53687091200 bytes, and the limit is 32 MiB")));
}

TEST(Sandbox, MovesToTheFolderThatIsAskedForAndSweepsThere) {
  const Scratch scratch;
  const CallerVariable moved("QA_SANDBOX_DIR", (scratch / "new").string() + "/\r");
  const fs::path dead = AbandonedRoot();
  EXPECT_EQ(dead.parent_path(), scratch / "new");
  EXPECT_TRUE(fs::exists(dead));
  EXPECT_EQ(Sandbox().root().parent_path(), scratch / "new");
  EXPECT_TRUE(fs::is_empty(scratch / "new"));
}

TEST(Sandbox, AnUnusableFolderIsRefusedWithTheVariablesName) {
  const Scratch scratch;
  const auto making_in = [](const fs::path& folder) {
    return [folder] {
      const CallerVariable moved("QA_SANDBOX_DIR", folder);
      const Sandbox sandbox;
    };
  };
  EXPECT_THAT(making_in(scratch.write("file", "")), Refuses("QA_SANDBOX_DIR"));
  EXPECT_THAT(making_in(scratch / std::string(50, 'x')),
              ThrowsMessage<InputError>(HasSubstr("Unix sockets")));
  EXPECT_THAT(making_in(scratch / "a:b"), ThrowsMessage<InputError>(HasSubstr("no colon")));
}

TEST(Sandbox, AKeptRootOutlivesItsRunAndTheSweep) {
  fs::path root;
  {
    const CallerVariable keep("QA_KEEP_SANDBOX", "1");
    const Sandbox sandbox(Sandbox::Keep::kIfAsked);
    EXPECT_TRUE(sandbox.kept());
    EXPECT_FALSE(Sandbox().kept()) << "a helper's sandbox is named nowhere, and would be litter";
    root = sandbox.root();
  }
  const Sandbox next;
  EXPECT_TRUE(fs::exists(root / "project"));
  fs::remove_all(root);
}

TEST(Sandbox, ConcurrentRunsNeverSweepEachOther) {
  const auto churn = [] {
    for (int round = 0; round < 200; ++round) {
      Sandbox sandbox;
      sandbox.write("file", "mine");
      ASSERT_EQ(sandbox.read("file"), "mine");
    }
  };
  auto other = std::async(std::launch::async, churn);
  churn();
  other.get();
}

TEST(Sandbox, WritesAndReadsFiles) {
  Sandbox sandbox;
  const std::string bytes("a\0\r\n", 4);
  EXPECT_EQ(sandbox.write("a b/c.txt", bytes), sandbox.project() / "a b/c.txt");
  EXPECT_EQ(sandbox.read("a b/c.txt"), bytes);
  EXPECT_TRUE(sandbox.exists("a b/"));
  EXPECT_FALSE(sandbox.exists("missing/file"));
  EXPECT_EQ(sandbox.read("missing"), "");
  sandbox.write(sandbox.home() / "config", "x");
  EXPECT_EQ(sandbox.read("../home/config"), "x");
  EXPECT_THAT([&] { sandbox.write("a b", ""); }, Refuses("Is a directory"));
}

TEST(Sandbox, NotesWhatItCouldNotRead) {
  const OrdinaryUser user;
  Sandbox sandbox;
  Absences().clear();
  sandbox.write("folder/empty", "");
  EXPECT_EQ(sandbox.read("folder/empty"), "");
  EXPECT_THAT(sandbox.snapshot(sandbox.make_folder("bare")), IsEmpty());
  EXPECT_THAT(Absences(), IsEmpty());
  fs::permissions(sandbox.write("closed", "x"), fs::perms::none);
  for (const char* name : {"misspelt.log", "folder", "closed"}) EXPECT_EQ(sandbox.read(name), "");
  sandbox.snapshot("nowhere");
  fs::permissions(sandbox.project() / "folder", fs::perms::none);
  sandbox.snapshot("folder");
  EXPECT_THAT(Absences(),
              ElementsAre("there is no file misspelt.log", "folder is not a regular file",
                          "closed cannot be read", HasSubstr("there is no folder"),
                          EndsWith("folder cannot be listed")));
}

TEST(Sandbox, MakesFoldersAndLinksOnlyInside) {
  Sandbox sandbox;
  const Scratch outside;
  EXPECT_TRUE(fs::is_directory(sandbox.make_folder("a/b")));
  sandbox.write("file", "x");
  EXPECT_EQ(sandbox.link("new/link", outside.path()), sandbox.project() / "new/link");
  EXPECT_THAT([&] { sandbox.make_folder("new/link/f"); }, Refuses("outside the sandbox"));
  EXPECT_THAT([&] { sandbox.link("new/link/f", "x"); }, Refuses("outside the sandbox"));
  sandbox.link("new/link", "../file");
  EXPECT_EQ(sandbox.read("new/link"), "x");
  EXPECT_THAT(sandbox.linked_outside(), ElementsAre(outside.path()));
  EXPECT_THAT([&] { sandbox.make_folder("file"); }, Refuses("cannot create"));
  EXPECT_THAT([&] { sandbox.link("a", "file"); }, Refuses("File exists"));
  EXPECT_TRUE(fs::is_empty(outside.path()));
}

TEST(Sandbox, APipeInPlaceOfAFileBlocksNothing) {
  Sandbox sandbox;
  ASSERT_EQ(mkfifo((sandbox.project() / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(sandbox.read("pipe"), "");
  EXPECT_THAT([&] { sandbox.write("pipe", "x"); }, Refuses("cannot write"));
  EXPECT_THAT(sandbox.snapshot(), ElementsAre(Pair("pipe", "special")));
}

TEST(Sandbox, RefusesEveryPathThatLeadsOutside) {
  Sandbox sandbox;
  const Scratch outside;
  fs::create_directory_symlink(outside.path(), sandbox.project() / "link");
  const fs::path upwards = fs::relative(outside / "f", sandbox.project());
  for (const fs::path& path :
       {outside / "f", upwards, fs::path("link/f"), fs::path("missing/../link/f")}) {
    EXPECT_THAT([&] { sandbox.write(path, "x"); }, Refuses("outside the sandbox")) << path;
    EXPECT_THAT([&] { sandbox.read(path); }, Refuses("outside the sandbox")) << path;
    EXPECT_THAT([&] { sandbox.exists(path); }, Refuses("outside the sandbox")) << path;
  }
  EXPECT_THAT([&] { sandbox.read(sandbox.root().string() + "x"); }, Refuses("outside"));
  fs::create_symlink(outside / "new", sandbox.project() / "dangling");
  EXPECT_TRUE(sandbox.exists("dangling"));
  EXPECT_THAT([&] { sandbox.write("dangling", "x"); }, Refuses("cannot write"));
  EXPECT_TRUE(fs::is_empty(outside.path()));
}

TEST(Sandbox, CopiesAReadOnlyProjectAsAWritableOne) {
  const OrdinaryUser user;
  const Scratch source;
  fs::permissions(source.write(".git/objects/ab", "blob"), fs::perms(0444));
  fs::permissions(source.write("run.sh", "#!/bin/sh"), fs::perms(0555));
  fs::create_symlink("run.sh", source / "link");
  Sandbox sandbox;
  EXPECT_EQ(sandbox.copy_in(source.path()), sandbox.project());
  EXPECT_EQ(sandbox.copy_in(source.path()), sandbox.project());
  EXPECT_EQ(sandbox.read(".git/objects/ab"), "blob");
  EXPECT_NO_THROW(sandbox.write(".git/objects/ab", "changed"));
  EXPECT_EQ(fs::status(sandbox.project() / "run.sh").permissions(), fs::perms(0755));
  EXPECT_EQ(fs::read_symlink(sandbox.project() / "link"), "run.sh");
}

TEST(Sandbox, CopiesAFileIntoAFolderOrToAName) {
  const Scratch source;
  const fs::path file = source.write("a.txt", "x");
  Sandbox sandbox;
  EXPECT_EQ(sandbox.copy_in(file), sandbox.project() / "a.txt");
  EXPECT_EQ(sandbox.copy_in(file, "new/"), sandbox.project() / "new/a.txt");
  EXPECT_EQ(sandbox.copy_in(file, "deep/b.txt"), sandbox.project() / "deep/b.txt");
  EXPECT_EQ(sandbox.read("deep/b.txt"), "x");
  EXPECT_THAT([&] { sandbox.copy_in(source / "missing"); }, Refuses("missing: No such file"));
  EXPECT_THAT([&] { sandbox.copy_in(sandbox.root()); }, Refuses("into itself"));
}

TEST(Sandbox, ACopyNeverWritesThroughALink) {
  const Scratch source;
  const Scratch outside;
  source.write("folder/file", "x");
  Sandbox sandbox;
  fs::create_directory_symlink(outside.path(), sandbox.project() / "folder");
  sandbox.copy_in(source.path());
  EXPECT_EQ(sandbox.read("folder/file"), "x");
  EXPECT_TRUE(fs::is_empty(outside.path()));
}

TEST(Sandbox, SnapshotsShowEachKindOfChange) {
  Sandbox sandbox;
  for (const char* name : {"content", "gone", "mode", "same", "sub/.git/x"})
    sandbox.write(name, "1");
  const Snapshot before = sandbox.snapshot(".", {".git"});
  sandbox.write("same", "1");
  sandbox.write("sub/.git/x", "2");
  EXPECT_EQ(Digest(sandbox.snapshot(".", {".git"})), Digest(before));

  sandbox.write("content", "2");
  sandbox.write("sub/new", "");
  fs::remove(sandbox.project() / "gone");
  fs::permissions(sandbox.project() / "mode", fs::perms::owner_exec, fs::perm_options::add);
  fs::create_symlink(".", sandbox.project() / "loop");
  const Snapshot after = sandbox.snapshot(".", {".git"});
  EXPECT_THAT(Changes(before, after),
              ElementsAre("changed: content", "removed: gone", "added: loop", "changed: mode",
                          "added: sub/new"));
  EXPECT_NE(Digest(after), Digest(before));
  EXPECT_THAT(sandbox.snapshot("missing"), IsEmpty());
  EXPECT_THAT([&] { sandbox.snapshot("same"); }, Refuses("not a folder"));
}

TEST(Sandbox, TakesFromTheCallerOnlyWhatIsPassedThrough) {
  const CallerVariable wanted("QA_TEST_WANTED", "");
  const CallerVariable config("XDG_CONFIG_HOME", "/elsewhere");
  Sandbox sandbox;
  EXPECT_THAT(sandbox.environment(), Not(Contains(Key("QA_TEST_WANTED"))));
  EXPECT_EQ(sandbox.environment().at("XDG_CONFIG_HOME"), sandbox.home() / ".config");
  sandbox.pass_through("QA_TEST_WANTED");
  sandbox.pass_through("QA_TEST_UNSET");
  EXPECT_THAT(sandbox.environment(),
              AllOf(Contains(Pair("QA_TEST_WANTED", "")), Not(Contains(Key("QA_TEST_UNSET")))));
  sandbox.set("AGENT_HOME", sandbox.home() / ".agent");
  for (const char* name : {"HOME", "TMPDIR", "XDG_CONFIG_HOME", "AGENT_HOME"}) {
    EXPECT_THAT([&] { sandbox.pass_through(name); }, Refuses("point into the sandbox"));
  }
  EXPECT_THAT([&] { sandbox.set("A=B", ""); }, Refuses("name of a variable"));
}

TEST(Sha256, MatchesTheStandardsVectors) {
  EXPECT_EQ(Sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const Scratch scratch;
  EXPECT_EQ(Sha256OfFile(scratch.write("million", std::string(1'000'000, 'a'))),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  EXPECT_THAT([&] { Sha256OfFile(scratch / "missing"); }, Refuses("No such file"));
  EXPECT_THAT([&] { Sha256OfFile(scratch.path()); }, Refuses("not a regular file"));
}

}  // namespace
}  // namespace qa::test
