#include "fixture.h"

namespace qa::test {
namespace {

using namespace testing;
using AbsentGate = GateTest;

TEST_F(AbsentGate, DocsAndFixturesAreListedAndNeverFailIt) {
  scratch_.write("src/a.js", "new_tool(); old_tool_v2(); bold_tool();");
  for (const char* file : {"CHANGELOG.md", "docs/a.html", "test/fixtures/a.js", "old/a.js"})
    scratch_.write(file, "old_tool");
  scratch_.write("node_modules/other/a.js", "old_tool");
  const GateRun run = gate("absent . --name old_tool --exempt old/");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.receipt.at("details").at("docs_and_fixtures"), SizeIs(4));
  EXPECT_EQ(gate("absent src docs/ test/fixtures/a.js CHANGELOG.md --name old_tool").exit_code, 0);
}

TEST_F(AbsentGate, FindsANameInSourcesBundlesAndPaths) {
  scratch_.write("src/a.js", "first\r\nold_tool();\r\n");
  scratch_.write("src/changelog/old-flag.js", "");
  scratch_.write("src/wide.ps1", std::string("\xFF\xFEo\0l\0d\0_\0t\0o\0o\0l\0", 18));
  scratch_.write("dist/min.js", R"(x="usage:\nold_tool")");
  const GateRun run = gate("absent src dist --name old_tool --name old-flag");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("present src/a.js", "present src/changelog/old-flag.js",
                                          "present src/wide.ps1", "present dist/min.js"));
  EXPECT_THAT(run.err, HasSubstr(R"(src/a.js:2 still has "old_tool")"));
}

TEST_F(AbsentGate, LooksInsideArchives) {
  scratch_.write("package/node_modules/bundled/a.js", "old_tool");
  scratch_.write("package/README.md", "old_tool");
  shell("mkdir out; tar -czf out/p.tgz package");
  for (const std::string path : {"out", "out/p.tgz"}) {
    EXPECT_THAT(gate("absent --name old_tool " + path).findings(),
                ElementsAre("present out/p.tgz/node_modules/bundled/a.js"));
  }
}

TEST_F(AbsentGate, AProjectBelowAFolderCalledDocsIsStillJudged) {
  scratch_.write("docs/project/a.js", "old_tool");
  EXPECT_FALSE(CheckAbsent({{"old_tool"}, {scratch_ / "docs/project"}}).clean());
}

TEST_F(AbsentGate, NothingToSearchIsAnError) {
  shell("mkdir empty");
  expect_error("absent . ", "at least one retired name");
  expect_error("absent --name x", "at least one folder");
  expect_error("absent dsit --name x", "dsit: cannot read it");
  expect_error("absent empty --name x", "no file to search", 3);
}

}  // namespace
}  // namespace qa::test
