// The qa-lanes program, run as a user or CTest runs it.
#include <sys/wait.h>

#include <cstdlib>

#include <gmock/gmock.h>

#include "base/settings.h"
#include "base/text.h"
#include "report/page_data.h"
#include "report/stored_run.h"

namespace qa::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ProgramTest : public testing::Test, public test::StoredRun {
 protected:
  // Runs in the scratch folder, with only `variables` set, and returns the exit code.
  int shell(const std::string& command, const std::string& variables = "") {
    const std::string line = "cd " + ShellQuote(path().string()) + " && env -i PATH=" +
                             ShellQuote(test::Program("").string() + ":" + Variable("PATH")) + " " +
                             variables + " " + command + " >stdout 2>stderr";
    const int status = std::system(line.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
};

TEST_F(ProgramTest, BadUsageExitsWithFourAndNamesTheCause) {
  add("A.B/pi", "PASS");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "verdict"},
      {"judge", "judge"},
      {"verdict", "at least one evidence folder"},
      {"verdict run --loud", "--loud"},
      {"verdict run absent", "absent: cannot read the evidence folder"},
      {"verdict run --plan absent.json", "absent.json: No such file"},
      {"verdict run --plan ''", "the value is empty"},
      {"verdict run --fail-on red", "\"red\" is none of"},
      {"verdict run --allow flaky", "--allow takes only untested"},
      {"verdict run --ctest root", "neither DIR nor --run"},
      {"report run", "--out"},
      {"report run --out stdout/below", "cannot create the report folder"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_EQ(shell("qa-lanes " + arguments), 4) << arguments;
    EXPECT_THAT(read("stderr"), HasSubstr(message));
    EXPECT_EQ(read("stdout"), "");
  }
  EXPECT_EQ(shell("qa-lanes verdict --help"), 0);
}

TEST_F(ProgramTest, FailOnAndStrictTurnCaveatsIntoOne) {
  add("A.B/pi", "FAIL", {{"known", true}});
  EXPECT_EQ(shell("qa-lanes verdict --fail-on skipped,flaky run"), 2);
  EXPECT_EQ(shell("qa-lanes verdict --fail-on skipped --fail-on known run"), 1);
  EXPECT_THAT(read("stdout"), HasSubstr("--fail-on known was hit, so the exit code is 1"));
  EXPECT_EQ(shell("qa-lanes verdict run --json", "QA_STRICT=1"), 1);
  EXPECT_EQ(Json::parse(read("stdout"))["verdict"], "DO-NOT-SHIP");
}

TEST_F(ProgramTest, UntestedIsInconclusiveUnlessAllowed) {
  add("A.B/pi", "PASS");
  add("A.Hung/pi", "UNTESTED");
  for (const std::string command : {"qa-lanes verdict run", "qa-lanes report run --out out"}) {
    EXPECT_EQ(shell(command), 3);
    EXPECT_EQ(shell(command + " --allow untested"), 2);
  }
}

TEST_F(ProgramTest, EvidenceOfTheFirstReleaseGivesAVerdictAndAReport) {
  const std::string evidence = ShellQuote((test::SourceDir() / "tests/report/released").string());
  EXPECT_EQ(shell("qa-lanes report --out out " + evidence), 2) << read("stderr");
  EXPECT_THAT(read("stdout"), HasSubstr("1 PASS, 1 FAIL (1 known), 0 UNTESTED, 0 SKIPPED"));
  EXPECT_THAT(Dump(test::PageData(read("out/report.html"))),
              AllOf(HasSubstr("later mail arrives"), HasSubstr("process:pi")));
}

TEST_F(ProgramTest, TheOptionOutranksTheVariableInChoosingARun) {
  add("A.B/pi", "PASS");
  add("A.B/pi", "FAIL", {{"run", "r0"}}, "old");
  EXPECT_EQ(shell("qa-lanes verdict run old"), 4);
  EXPECT_EQ(shell("qa-lanes verdict run old", "QA_RUN_ID=r0"), 1);
  EXPECT_EQ(shell("qa-lanes verdict run old --run r1", "QA_RUN_ID=r0"), 0);
}

TEST_F(ProgramTest, ReportWritesFourFilesAndExitsAsTheVerdict) {
  add("A.B/pi", "PASS");
  write_plan(Json::array({test::PlannedTest("A.B/pi"), test::PlannedTest("A.Lost/codex")}));
  EXPECT_EQ(shell("qa-lanes report run --plan plan.json --out 'new folder/out'"), 3);
  for (const std::string name : {"report.html", "report.md", "junit.xml", "verdict.json"}) {
    const std::string text = read("new folder/out/" + name);
    EXPECT_THAT(name == "report.html" ? Dump(test::PageData(text)) : text,
                AllOf(HasSubstr("INCONCLUSIVE"), HasSubstr("A.Lost/codex")));
  }
}

TEST_F(ProgramTest, ReadsThePlanThatCtestPrints) {
  write("CTestTestfile.cmake", R"(
    add_test(A.B/pi true)
    set_tests_properties(A.B/pi PROPERTIES ENVIRONMENT QA_CTEST_LANE=task LABELS "task;on:pi")
    add_test(Plain.Test true)
    add_test(qa-lanes.verdict true)
    set_tests_properties(qa-lanes.verdict PROPERTIES
      ENVIRONMENT QA_CTEST_LANE=verdict FIXTURES_CLEANUP lanes))");
  ASSERT_EQ(shell("ctest --show-only=json-v1"), 0);
  write("plan.json", read("stdout"));
  add("A.B/pi", "PASS");
  EXPECT_EQ(shell("qa-lanes verdict run --plan plan.json"), 0) << read("stdout");
}

TEST_F(ProgramTest, UnderCtestCaveatsPassAndTheOutputIsStored) {
  add("A.B/pi", "PASS", {}, "root/r1");
  add("A.C/pi", "SKIPPED", {}, "root/r1");
  add("A.C/pi", "FAIL", {{"run", "r0"}}, "root/r0");
  EXPECT_EQ(shell("qa-lanes verdict --ctest root", "QA_RUN_ID=r1"), 0);
  EXPECT_THAT(read("stdout"), HasSubstr("Verdict: SHIP-WITH-CAVEATS"));
  EXPECT_EQ(read("root/r1/verdict.txt"), read("stdout"));
  EXPECT_EQ(shell("qa-lanes verdict --ctest root", "QA_RUN_ID=r0"), 1);
}

TEST_F(ProgramTest, UnderCtestARunWithNoEvidenceOfItsOwnIsInconclusive) {
  add("A.B/pi", "PASS", {}, "root/r1");
  EXPECT_EQ(shell("qa-lanes verdict --ctest root"), 3);
  EXPECT_THAT(read("root/latest/verdict.txt"), HasSubstr("Verdict: INCONCLUSIVE"));
  EXPECT_EQ(shell("qa-lanes verdict --ctest root", "QA_EVIDENCE_DIR=root/r1"), 3);
}

TEST_F(ProgramTest, UnderCtestARefusalReplacesTheStoredVerdict) {
  add("A.B/pi", "PASS", {{"schema", 2}}, "root/r1");
  write("root/r1/verdict.txt", "1 discovered (the plan's scenarios): 1 PASS\nVerdict: SHIP\n");
  EXPECT_EQ(shell("qa-lanes verdict --ctest root", "QA_RUN_ID=r1"), 4);
  EXPECT_THAT(read("root/r1/verdict.txt"), testing::StartsWith("No verdict: "));
}

}  // namespace
}  // namespace qa::report
