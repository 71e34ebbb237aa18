#include "base/files.h"
#include "base/pattern.h"
#include "fixture.h"

namespace qa::test {
namespace {

using namespace testing;

class DependenciesGate : public GateTest {
 protected:
  void SetUp() override {
    shell("git init -q; git config user.name test; git config user.email test@example.invalid");
    commit("README", "");
  }

  void commit(const std::string& file, const std::string& content) {
    scratch_.write(file, content);
    shell("git add -A; git commit -q --allow-empty -m change");
  }

  GateRun last_change() const { return gate("dependencies --base HEAD~ --head HEAD"); }

  static std::vector<int> Totals(const GateRun& run) {
    const Json& details = run.receipt.at("details");
    return {details.at("added"), details.at("bumped"), details.at("removed")};
  }
};

TEST_F(DependenciesGate, BumpsRemovalsAndMovesInAManifestAreOnlyCounted) {
  commit("package.json",
         R"({"dependencies": {"a": "1", "b": "1"}, "devDependencies": {"c": "1"}})");
  commit("package.json", R"({"dependencies": {"a": "npm:2.0.0", "c": "1"}, "scripts": {"d": ""}})");
  const GateRun run = last_change();
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(Totals(run), ElementsAre(0, 1, 1));
}

TEST_F(DependenciesGate, FindsAnAdditionInEachSectionAndBehindAnAlias) {
  commit("a b/é/package.json", R"({"dependencies": {"ms": "1"}})");
  commit("a b/é/package.json", R"({"dependencies": {"ms": "npm:a@1"}, "devDependencies": {"b": "1"},
      "peerDependencies": {"@s/c": "*"}, "optionalDependencies": {"d": "github:d/d"}})");
  const GateRun run = last_change();
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("added @s/c", "added a", "added b", "added d"));
  EXPECT_THAT(run.err, HasSubstr("a b/é/package.json adds @s/c"));
}

TEST_F(DependenciesGate, ANewFileAddsAllAndAMovedOneNothing) {
  commit("one/package.json", R"({"dependencies": {"a": "1"}})");
  EXPECT_THAT(last_change().findings(), ElementsAre("added a"));
  shell("git mv one two; git commit -q -m move");
  EXPECT_EQ(last_change().exit_code, 0);
  shell("git rm -qr two; git commit -q -m remove");
  EXPECT_THAT(Totals(last_change()), ElementsAre(0, 0, 1));
}

TEST_F(DependenciesGate, ReadsTheWholeCommitAndNotTheWorkingTree) {
  commit("package.json", R"({"dependencies": {"a": "1"}})");
  scratch_.write("package.json", "{}");
  scratch_.write("sub/package.json", R"({"dependencies": {"untracked": "1"}})");
  EXPECT_THAT(gate("dependencies --base HEAD~ --head HEAD --repo sub", "GIT_DIR=/none").findings(),
              ElementsAre("added a"));
  EXPECT_THAT(CheckDependencies({"HEAD~", "HEAD", scratch_.path()}).findings, SizeIs(1));
}

TEST_F(DependenciesGate, AChangedFileThatCannotBeReadIsAFinding) {
  shell("mkdir link; ln -s ../README link/package.json");
  scratch_.write("bun.lockb", "binary");
  scratch_.write("npm-shrinkwrap.json", R"({"lockfileVersion": 9})");
  scratch_.write("pnpm-lock.yaml", "");
  commit("package.json", R"({"dependencies": ["a"]})");
  EXPECT_THAT(last_change().findings(), AllOf(SizeIs(5), Each(StartsWith("unverifiable"))));
  commit("package.json", "{}");
  EXPECT_THAT(last_change().err, HasSubstr("package.json cannot be read at the base"));
  shell("git rm -q bun.lockb; git commit -q -m remove");
  EXPECT_EQ(last_change().exit_code, 0);
}

TEST_F(DependenciesGate, ADocumentThatStartsWithACommaIsUnreadable) {
  for (const char* text : {",", "lockfileVersion: '9.0'\n---\n,"}) {
    commit("pnpm-lock.yaml", text);
    EXPECT_THAT(last_change().findings(), ElementsAre(StartsWith("unverifiable"))) << text;
  }
}

TEST_F(DependenciesGate, AWrongRevisionOrRepositoryIsAnError) {
  expect_error("dependencies --base HEAD", "--head is required");
  expect_error("dependencies --base nope --head HEAD", "cannot find the revision \"nope\"");
  expect_error("dependencies --base=--all --head HEAD", "cannot find the revision");
  expect_error("dependencies --base HEAD --head HEAD --repo nowhere", "nowhere");
}

// In each format, the package "a" at 1.0.0, from <place> with <digest>.
const std::vector<std::pair<std::string, std::string>> kOnePackage = {
    {"package-lock.json",
     R"({"packages": {"node_modules/a": {"version": "1.0.0", "resolved": "<place>", "integrity": "<digest>"}}})"},
    {"npm-shrinkwrap.json",
     R"({"dependencies": {"a": {"version": "1.0.0", "resolved": "<place>", "integrity": "<digest>"}}})"},
    {"bun.lock",
     R"({"lockfileVersion": 1, "packages": {"a": ["a@1.0.0", "<place>", {}, "<digest>"],}})"},
    {"pnpm-lock.yaml",
     "lockfileVersion: '9.0'\npackages:\n  a@1.0.0:\n    resolution: {integrity: '<digest>', "
     "tarball: '<place>'}\n"},
    {"yarn.lock", "a@1:\n  version \"1.0.0\"\n  resolved \"<place>\"\n  integrity \"<digest>\"\n"},
    {"modern/yarn.lock",
     "__metadata:\n  cacheKey: 8\n'a@npm:1':\n  version: 1.0.0\n  resolution: "
     "'a@npm:1.0.0::__archiveUrl=<place>'\n  checksum: '<digest>'\n"}};

class Origins : public DependenciesGate {
 protected:
  static constexpr const char* kHome = "https://registry.example/a/-/a-1.0.0.tgz";
  static constexpr const char* kElsewhere = "https://mirror.example/npm/a/-/a-1.0.0.tgz";

  void lock(const std::string& place, const std::string& digest) {
    for (const auto& [file, text] : kOnePackage) {
      scratch_.write(file, Pattern("<place>|<digest>").replace_all(text, [&](const Match& match) {
        return match.text() == "<place>" ? place : digest;
      }));
    }
    commit("README", "");
  }

  GateRun move_to(const std::string& place, const std::string& digest,
                  const std::string& earlier_digest = "sha512-one") {
    lock(kHome, earlier_digest);
    lock(place, digest);
    return last_change();
  }

  static auto ReplacedIn(std::size_t files) { return AllOf(SizeIs(files), Each("replaced a")); }
};

TEST_F(Origins, OtherContentAtTheSameVersionIsAFindingInEveryFormat) {
  const GateRun run = move_to(kElsewhere, "sha512-two");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ReplacedIn(6));
  EXPECT_THAT(run.err, HasSubstr("bun.lock keeps a at 1.0.0, but its digest changed"));
  EXPECT_THAT(move_to(kHome, "sha512-two").findings(), ReplacedIn(6));
  EXPECT_THAT(move_to(kHome, "sha512-one sha512-two").findings(), ReplacedIn(6));
  EXPECT_THAT(move_to(kHome, "").findings(), ReplacedIn(6));
}

TEST_F(Origins, AMirrorWithTheSameDigestIsCleanAndSoIsABetterDigest) {
  EXPECT_EQ(move_to(kElsewhere, "sha512-one").exit_code, 0);
  EXPECT_EQ(move_to(kHome, "sha512-one", "").exit_code, 0);
  // Modern Yarn has one kind of checksum only.
  EXPECT_THAT(move_to(kHome, "sha512-one", "sha1-old").findings(), ReplacedIn(1));
}

TEST_F(Origins, AnotherPlaceThatNoDigestVouchesForIsAFinding) {
  EXPECT_THAT(move_to(kElsewhere, "", "").findings(), ReplacedIn(6));
  EXPECT_THAT(move_to(kElsewhere, "sha1-old sha512-two", "sha1-old").findings(), ReplacedIn(6));
  // Only modern Yarn checks what it takes from git.
  const GateRun run = move_to("git+https://me:secret@git.example/a.git#1234", "sha512-one");
  EXPECT_THAT(run.findings(), ReplacedIn(5));
  EXPECT_THAT(run.err, HasSubstr("comes from git+https://[redacted]@git.example"));
}

TEST_F(Origins, OneReplacedCopyAmongSeveralIsFound) {
  const std::string start =
      R"({"packages": {"node_modules/a": {"version": "1", "integrity": "sha512-one"},
      "node_modules/b/node_modules/a": {"version": "1", )";
  commit("package-lock.json", start + R"("integrity": "sha512-one"}}})");
  commit("package-lock.json", start + R"("integrity": "sha512-two"}}})");
  EXPECT_THAT(last_change().findings(), ReplacedIn(1));
  commit("package-lock.json", start + R"("inBundle": true}}})");
  EXPECT_EQ(last_change().exit_code, 0);
}

struct RealLock {
  std::string manager;  // A folder in locks/, which locks/regenerate fills.
  std::string file;
  std::string saved_as = file;
};

class RealLocks : public DependenciesGate, public WithParamInterface<RealLock> {
 protected:
  static std::string Lock(const std::string& state) {
    return ReadFile(SourceDir() / "tests/gates/locks" / GetParam().manager / state /
                    (GetParam().file + ".txt"));
  }

  GateRun change_to(const std::string& content) {
    commit(GetParam().saved_as, Lock("base"));
    commit(GetParam().saved_as, content);
    return last_change();
  }
};

TEST_P(RealLocks, ABumpAndARemovalAreClean) {
  const GateRun run = change_to(Lock("bumped"));
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(Totals(run), ElementsAre(0, 1, 1));
}

TEST_P(RealLocks, FindsDirectTransitiveScopedAliasedAndLocalAdditions) {
  const GateRun run = change_to(Lock("added"));
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("added @types/ms", "added beside", "added is-number",
                                          "added is-odd", "added wrappy"));
}

TEST_P(RealLocks, AnotherDigestAtTheSameVersionIsAFinding) {
  const GateRun run = change_to(
      Pattern("sGkPx|a437714e").replace_all(Lock("base"), [](const Match&) { return "00000"; }));
  EXPECT_THAT(run.findings(), ElementsAre("replaced ms"));
}

TEST_P(RealLocks, AByteOrderMarkAndCrlfChangeNothing) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : Lock("base")) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  const GateRun run = change_to(saved);
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(Totals(run), ElementsAre(0, 0, 0));
}

TEST_P(RealLocks, AMergeConflictIsUnverifiable) {
  scratch_.write("ours", Lock("added"));
  scratch_.write("base", Lock("base"));
  scratch_.write("theirs", Lock("bumped"));
  const std::string merged = shell("git merge-file -p ours base theirs || true").out;
  ASSERT_THAT(merged, HasSubstr("<<<<<<<"));
  EXPECT_THAT(change_to(merged).findings(), ElementsAre("unverifiable " + GetParam().saved_as));
}

INSTANTIATE_TEST_SUITE_P(Each, RealLocks,
                         Values(RealLock{"npm-11", "package-lock.json"},
                                RealLock{"npm-11-v1", "package-lock.json", "npm-shrinkwrap.json"},
                                RealLock{"yarn-1", "yarn.lock"}, RealLock{"yarn-4", "yarn.lock"},
                                RealLock{"pnpm-7", "pnpm-lock.yaml"},
                                RealLock{"pnpm-8", "pnpm-lock.yaml"},
                                RealLock{"pnpm-12", "pnpm-lock.yaml"},
                                RealLock{"bun-1", "bun.lock"}),
                         [](const auto& each) {
                           std::string name = each.param.manager;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace qa::test
