// The reports of a judged run. docs/reports.md describes them and their limits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "report/verdict.h"

namespace qa::report {

// What a CI job's summary may hold.
inline constexpr std::size_t kLargestMarkdown = std::size_t{1} << 20;

// How much detail the page embeds, once it is compressed. The worst scenarios get it first.
struct PageBudget {
  std::size_t record_bytes = std::size_t{4} << 20;  // Findings, witnesses, receipts and sections.
  std::size_t trace_bytes = std::size_t{6} << 20;   // Timelines, output and transcripts.
  // Of those as they are read, or evidence that compresses well would take without end.
  std::size_t read_bytes = std::size_t{128} << 20;
};

std::string HtmlReport(const MergedRun& run, const Verdict& verdict, PageBudget budget = {});
std::string MarkdownReport(const MergedRun& run, const Verdict& verdict);
std::string JunitReport(const MergedRun& run, const Verdict& verdict);

// Writes report.html, report.md, junit.xml and verdict.json, creating `folder` if need be.
// Throws InputError, having written nothing, if a file of one of those names is not such a report.
void WriteReports(const MergedRun& run, const Verdict& verdict,
                  const std::filesystem::path& folder);

}  // namespace qa::report
