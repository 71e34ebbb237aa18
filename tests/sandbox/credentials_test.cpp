// How a C++ scenario names a credential file. credentials_test.py covers the rest.
#include <gmock/gmock.h>

#include "base/text.h"
#include "process/containment.h"
#include "support/caller_variable.h"
#include "support/scratch.h"

namespace qa {
namespace {

class NamedCredentials : public testing::Test {
 protected:
  static constexpr const char* kContent = "API_KEY=decoy-value\n";

  Processes start_processes() {
    return {sandbox_, waiter_, {.keeper = test::Program("qa-keeper")}};
  }
  std::string mask_content() { return timeline_.redactor().text(kContent); }

  const test::Scratch evidence_;
  const test::Scratch checkout_;
  const std::filesystem::path dotenv_ = checkout_.write(".env", kContent);
  Timeline timeline_{evidence_.path()};
  Waiter waiter_{timeline_, std::chrono::seconds(60)};
  Sandbox sandbox_;
};

TEST_F(NamedCredentials, AnArgumentMountsAHiddenFile) {
  Processes processes = start_processes();
  if (processes.isolation().tier == Tier::kReaper) GTEST_SKIP() << "this tier hides nothing";
  processes.show(checkout_.path());
  EXPECT_EQ(processes.run({{"sh", "-c", "cat " + ShellQuote(dotenv_.native())}}).out(), "");
  EXPECT_EQ(processes.run({{"cat", dotenv_}}).out(), kContent);
  EXPECT_EQ(mask_content(), "API_KEY=[redacted]\n");
}

TEST_F(NamedCredentials, ValuesAreMaskedInATierThatHidesNothing) {
  const test::CallerVariable tier("QA_ISOLATION", "reaper");
  start_processes().show(checkout_.path());
  EXPECT_EQ(mask_content(), "API_KEY=[redacted]\n");
}

TEST_F(NamedCredentials, ACopyThatIncludesThemMasksTheirValues) {
  sandbox_.copy_in(checkout_.path(), ".", CredentialFiles::kInclude);
  EXPECT_EQ(sandbox_.read(".env"), kContent);
  start_processes();
  EXPECT_EQ(mask_content(), "API_KEY=[redacted]\n");
}

}  // namespace
}  // namespace qa
