#include "fixture.h"

namespace qa::test {
namespace {

using namespace testing;
using EnvGate = GateTest;

TEST_F(EnvGate, IsCleanWhenNoVariableMatches) {
  const GateRun run = gate("env '*_PACKAGE_DIR' --receipt receipt.json", "PACKAGE_DIRS=/x");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_EQ(run.receipt.at("status"), "clean");
  EXPECT_EQ(Json::parse(scratch_.read("receipt.json")), run.receipt);
}

TEST_F(EnvGate, FindsInheritedVariablesAlsoWhenEmpty) {
  const GateRun run = gate("env '*_PACKAGE_DIR' 'X?'", "PI_PACKAGE_DIR=/opt/pi X1=");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("visible PI_PACKAGE_DIR", "visible X1"));
  EXPECT_THAT(run.err, HasSubstr("a child sees PI_PACKAGE_DIR=/opt/pi"));
}

TEST_F(EnvGate, FindsWhatItInjects) {
  const GateRun run = gate("env '*_PACKAGE_DIR' --set 'A_PACKAGE_DIR=two\nlines=x'");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("injected A_PACKAGE_DIR"));
}

TEST_F(EnvGate, SeesWhatALauncherAddsAndRemoves) {
  const GateRun run =
      gate("env '*_DIR' --through 'echo C_DIR=noise; env -u A_DIR B_DIR=b'", "A_DIR=a");
  EXPECT_THAT(run.findings(), ElementsAre("visible B_DIR"));
}

TEST_F(EnvGate, ABrokenProbeIsAnErrorAndReplacesTheReceipt) {
  gate("env A --receipt receipt.json");
  expect_error("env A --set A=1 --through 'env -i' --receipt receipt.json",
               "the child did not see the injected A", 3);
  EXPECT_EQ(Json::parse(scratch_.read("receipt.json")).at("status"), "error");
  expect_error("env A --through true", "did not run the child", 3);
  expect_error("env A --through no-such-launcher", "not found", 3);
}

TEST_F(EnvGate, ALauncherThatHangsIsEnded) {
  const GateRun run = gate("env A --through 'exec tail -f /dev/null'", "QA_TIMEOUT_SCALE=0.001");
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_THAT(run.err, HasSubstr("did not end within 120 ms"));
}

TEST_F(EnvGate, NeverShowsASecret) {
  const GateRun run = gate("env 'MY_*'", "MY_TOKEN=hunter2222 MY_URL=http://hunter2222@here");
  EXPECT_THAT(run.findings(), ElementsAre("visible MY_TOKEN", "visible MY_URL"));
  EXPECT_THAT(Dump(run.receipt) + run.err, Not(HasSubstr("hunter2222")));
}

TEST_F(EnvGate, BadUsageExitsWithTwo) {
  expect_error("", "Subcommands");
  expect_error("unknown", "unknown");
  expect_error("env", "at least one pattern");
  expect_error("env A --set A", "NAME=VALUE");
  expect_error("env A --set B=1", "matches no pattern");
  expect_error("env A --wrong", "--wrong");
  expect_error("env A --receipt no/such/folder", "no/such/folder");
}

}  // namespace
}  // namespace qa::test
