#include "report/reports.h"

#include <fmt/core.h>

#include "base/files.h"
#include "report/output_paths.h"
#include "report/summary.h"

namespace qa::report {

void WriteReports(const MergedRun& run, const Verdict& verdict,
                  const std::filesystem::path& folder) {
  RequireReportsReplaceable(folder);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(
        fmt::format("{}: cannot create the report folder: {}", folder.string(), error.message()));
  }
  ReplaceFile(folder / "verdict.json", Dump(VerdictJson(run, verdict), 2) + "\n");
  ReplaceFile(folder / "junit.xml", JunitReport(run, verdict));
  ReplaceFile(folder / "report.md", MarkdownReport(run, verdict));
  ReplaceFile(folder / "report.html", HtmlReport(run, verdict));
}

}  // namespace qa::report
