#include <memory>

#include <fmt/core.h>

#include "cli/judging.h"
#include "report/reports.h"
#include "report/summary.h"
#include "report/text.h"

namespace qa::cli {
namespace {

struct ReportArguments {
  JudgingArguments judging;
  std::string out;
};

int Report(const ReportArguments& arguments) {
  const Judgement judged = arguments.judging.judge();
  WriteReports(judged.run, judged.verdict, arguments.out);
  fmt::print("{}Wrote report.html, report.md, junit.xml and verdict.json to {}\n",
             VerdictText(judged.run, judged.verdict), Printable(arguments.out));
  return judged.verdict.exit_code;
}

}  // namespace

Command ReportCommand() {
  const auto arguments = std::make_shared<ReportArguments>();
  std::vector<Option> options = arguments->judging.options();
  options.push_back({"--out", &arguments->out, "The folder to write to", "DIR", true});
  return {"report",
          "Write report.html, report.md, junit.xml and verdict.json. Exits as `verdict` does",
          options, [arguments] { return Report(*arguments); }};
}

}  // namespace qa::cli
