// A copy in the sandbox never leads back to the user's files. The originals are the test's own.
#include "process/capture.h"
#include "process/fixture.h"

namespace qa::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

// The reaper tier hides nothing, so only the copy itself can protect the original there.
class Copying : public Contained {
 protected:
  // Runs `commands` beside "main", a repository with one commit.
  void prepare(const std::string& commands) const {
    const caller::Captured done = caller::Capture(
        {"env", "-i", "-C", outside().path(), "PATH=/usr/bin:/bin",
         "HOME=" + outside().path().string(), "GIT_CONFIG_NOSYSTEM=1", "bash", "-ec",
         "git config --global user.name User; git config --global user.email user@localhost;"
         "git config --global protocol.file.allow always;"
         "new() { git init -qb main $1; echo $1 > $1/file; git -C $1 add .; git -C $1 commit -qm "
         "first; };"
         "new main;" +
             commands});
    ASSERT_TRUE(done.succeeded) << done.err;
  }

  std::string originals() const {
    return caller::Capture({"find", outside().path(), "-printf", "%p %s %T@\n"}).out;
  }

  // Copies `folder`, and commits in the copy's `part`. Returns the branch and the log.
  std::string commit_in_copy_of(const std::string& folder, const std::string& part = ".") {
    const std::string before = originals();
    sandbox().copy_in(outside() / folder);
    EXPECT_EQ(output_of("git status --porcelain"), "");
    std::string said =
        output_of("cd " + part +
                  " && echo new > file && git commit -qam second && git fsck --no-dangling && "
                  "git branch --show-current && git log --format=%s");
    output_of("cd " + part + "; git push origin HEAD:refs/heads/leak; git worktree repair; git gc");
    EXPECT_EQ(originals(), before);
    return said;
  }
};
INSTANTIATE_TEST_SUITE_P(Tiers, Copying, Values(Setting{Tier::kNamespaces}, Setting{Tier::kReaper}),
                         SettingName);

TEST_P(Copying, ALinkedWorktree) {
  prepare("git -C main worktree add -qb side ../linked");
  EXPECT_EQ(commit_in_copy_of("linked"), "side\nsecond\nfirst\n");
}

TEST_P(Copying, AWorktreeWhoseRefsAreInAReftableIsRefused) {
  prepare("git -C main worktree add -qb side ../linked; mkdir main/.git/reftable");
  EXPECT_THAT([&] { sandbox().copy_in(outside() / "linked"); },
              ThrowsMessage<InputError>(HasSubstr("copy a clone of it")));
}

TEST_P(Copying, ARepositoryThatHasWorktrees) {
  prepare("git -C main worktree add -qb side ../linked");
  EXPECT_EQ(commit_in_copy_of("main"), "main\nsecond\nfirst\n");
  EXPECT_EQ(output_of("git worktree list | wc -l"), "1\n");
}

TEST_P(Copying, AWorktreeOfABareClone) {
  prepare("git clone -q --bare main bare.git; git -C bare.git worktree add -qb side ../linked");
  EXPECT_EQ(commit_in_copy_of("linked"), "side\nsecond\nfirst\n");
}

TEST_P(Copying, ASubmoduleAloneOrInAWorktree) {
  prepare(
      "new lib; cd main; git submodule -q add ../lib; git commit -qm lib;"
      "git worktree add -qb side ../linked; git -C ../linked submodule -q update --init");
  EXPECT_EQ(commit_in_copy_of("linked", "lib"), "second\nfirst\n");
  output_of("rm -rf .git .gitmodules *");
  EXPECT_EQ(commit_in_copy_of("main/lib"), "main\nsecond\nfirst\n");
}

TEST_P(Copying, ACloneThatBorrowsObjectsAndCouldPush) {
  prepare(
      "git clone -qs main first; git clone -qs first second;"
      "git -C second config remote.origin.pushurl $PWD/main");
  EXPECT_EQ(commit_in_copy_of("second"), "main\nsecond\nfirst\n");
  EXPECT_FALSE(sandbox().exists(".git/objects/info/alternates"));
}

TEST_P(Copying, ARepositoryThatNamesItsWorkTreeOrIsBehindALink) {
  prepare(
      "git -C main config core.worktree $PWD/main; mv main/.git store; ln -s $PWD/store main/.git");
  EXPECT_EQ(commit_in_copy_of("main"), "main\nsecond\nfirst\n");
}

TEST_P(Copying, ASandboxInsideARepositoryIsNoPartOfIt) {
  prepare("true");
  const CallerVariable moved("QA_SANDBOX_DIR", outside() / "main/build");
  Sandbox inner;
  Processes there(inner, waiter(), containment);
  there.show(outside() / "main");
  EXPECT_THAT(there.run(script("git commit --allow-empty -m x")).err(),
              HasSubstr("not a git repository"));
}

TEST_P(Copying, LinksOfEveryKind) {
  prepare(
      "mkdir -p shared main/sub; echo shared > shared/data; cd main;"
      "ln -s ../file sub/inside; ln -s $PWD/file absolute; ln -s ../main/file roundabout;"
      "ln -s ../shared folder; ln -s $PWD/../shared/data data; ln -s $PWD/../nothing dangling;"
      "ln -s $PWD/loop loop; ln -s $PWD ../shared/back; ln -s $PWD/../shared ../shared/self;"
      "ln -s /bin/sh system");
  const std::string before = originals();
  sandbox().copy_in(outside() / "main");
  EXPECT_EQ(output_of("readlink sub/inside absolute roundabout loop folder/back folder/self"),
            "../file\nfile\nfile\nloop\n..\n.\n");
  EXPECT_EQ(output_of("cat data folder/data; test -L system && ./system -c 'echo runs'"),
            "shared\nshared\nruns\n");
  EXPECT_EQ(output_of("echo x | tee absolute roundabout data folder/{data,new,back/file} dangling"),
            "x\n");
  EXPECT_EQ(originals(), before);
}

TEST_P(Copying, ALinkToAWholeHomeIsRefused) {
  const CallerVariable home(
      "HOME", outside().write("home/.ssh/id_rsa", "decoy").parent_path().parent_path());
  prepare("ln -s ../home main/home");
  EXPECT_THAT([&] { sandbox().copy_in(outside() / "main"); },
              ThrowsMessage<InputError>(HasSubstr("main/home: it leads to")));
}

}  // namespace
}  // namespace qa::test
