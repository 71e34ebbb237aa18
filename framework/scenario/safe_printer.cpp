#include "scenario/safe_printer.h"

#include <memory>
#include <utility>

#include <gtest/gtest.h>

#include "base/printable.h"

namespace qa {
namespace {

class SafePrinter : public testing::TestEventListener {
 public:
  SafePrinter(testing::TestEventListener* stock, std::function<std::string(std::string)> redact)
      : stock_(stock), redact_(std::move(redact)) {}

 private:
  void OnTestPartResult(const testing::TestPartResult& part) override {
    stock_->OnTestPartResult({part.type(), part.file_name(), part.line_number(),
                              ForConsole(redact_(part.message())).c_str()});
  }

  void OnTestProgramStart(const testing::UnitTest& tests) override {
    stock_->OnTestProgramStart(tests);
  }
  void OnTestIterationStart(const testing::UnitTest& tests, int number) override {
    stock_->OnTestIterationStart(tests, number);
  }
  void OnEnvironmentsSetUpStart(const testing::UnitTest& tests) override {
    stock_->OnEnvironmentsSetUpStart(tests);
  }
  void OnEnvironmentsSetUpEnd(const testing::UnitTest& tests) override {
    stock_->OnEnvironmentsSetUpEnd(tests);
  }
  void OnTestSuiteStart(const testing::TestSuite& suite) override {
    stock_->OnTestSuiteStart(suite);
  }
  void OnTestStart(const testing::TestInfo& test) override { stock_->OnTestStart(test); }
  void OnTestEnd(const testing::TestInfo& test) override { stock_->OnTestEnd(test); }
  void OnTestSuiteEnd(const testing::TestSuite& suite) override { stock_->OnTestSuiteEnd(suite); }
  void OnEnvironmentsTearDownStart(const testing::UnitTest& tests) override {
    stock_->OnEnvironmentsTearDownStart(tests);
  }
  void OnEnvironmentsTearDownEnd(const testing::UnitTest& tests) override {
    stock_->OnEnvironmentsTearDownEnd(tests);
  }
  void OnTestIterationEnd(const testing::UnitTest& tests, int number) override {
    stock_->OnTestIterationEnd(tests, number);
  }
  void OnTestProgramEnd(const testing::UnitTest& tests) override {
    stock_->OnTestProgramEnd(tests);
  }
  void OnTestDisabled(const testing::TestInfo& test) override { stock_->OnTestDisabled(test); }
#ifndef GTEST_REMOVE_LEGACY_TEST_CASEAPI_
  void OnTestCaseStart(const testing::TestCase& suite) override { stock_->OnTestCaseStart(suite); }
  void OnTestCaseEnd(const testing::TestCase& suite) override { stock_->OnTestCaseEnd(suite); }
#endif

  std::unique_ptr<testing::TestEventListener> stock_;
  std::function<std::string(std::string)> redact_;
};

}  // namespace

void MakeStockPrinterSafe(std::function<std::string(std::string)> redact) {
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  if (listeners.default_result_printer() == nullptr) return;  // The lane has a printer of its own.
  listeners.Append(
      new SafePrinter(listeners.Release(listeners.default_result_printer()), std::move(redact)));
}

}  // namespace qa
