#pragma once

#include <gmock/gmock.h>

#include "base/settings.h"
#include "process/capture.h"
#include "qa/gates.h"
#include "support/scratch.h"

namespace qa::test {

struct GateRun {
  int exit_code = -1;
  Json receipt;
  std::string err;

  // "<kind> <subject>" of each finding.
  std::vector<std::string> findings() const {
    std::vector<std::string> found;
    for (const Json& finding : receipt.at("findings"))
      found.push_back(finding.value("kind", "") + " " + finding.value("subject", ""));
    return found;
  }
};

class GateTest : public testing::Test {
 protected:
  // Runs a shell script in the scratch folder, with nothing of the caller's but PATH.
  caller::Captured shell(const std::string& script) const {
    caller::Captured ran = caller::Capture(
        {"env", "-i", "-C", scratch_.path(), "HOME=" + scratch_.path().string(),
         "PATH=" + (BuildDir() / "bin").string() + ":" + Variable("PATH"), "sh", "-ec", script});
    EXPECT_TRUE(ran.succeeded) << script << "\n" << ran.err;
    return ran;
  }

  GateRun gate(const std::string& arguments, const std::string& variables = "") const {
    const caller::Captured ran =
        shell("set +e; " + variables + " qa-lanes gate " + arguments + "; printf $?");
    return {ran.out.back() - '0',
            Json::parse(ran.out.substr(0, ran.out.size() - 1), nullptr, false), ran.err};
  }

  void expect_error(const std::string& arguments, const std::string& cause,
                    int exit_code = 4) const {
    const GateRun run = gate(arguments);
    EXPECT_EQ(run.exit_code, exit_code) << arguments;
    EXPECT_THAT(run.err, testing::HasSubstr(cause)) << arguments;
  }

  Scratch scratch_;
};

}  // namespace qa::test
