// Where the reports go. They never replace a user's file, and a rerun of some scenarios never
// replaces the failing report of more scenarios.
#pragma once

#include <filesystem>

#include "report/merge.h"

namespace qa::report {

// Throws InputError if `directory` has a file of a report's name that is not such a report.
void RequireReportsReplaceable(const std::filesystem::path& directory);

// Removes `report` from `evidence_directory` if it is ours and allows shipping. A run that is
// killed would otherwise leave it in place of its own.
void RemovePassingReport(const std::filesystem::path& evidence_directory);

// `report` in `evidence_directory`, or else report-2, report-3...
std::filesystem::path ChooseReportDirectory(const std::filesystem::path& evidence_directory,
                                            const MergedRun& run);
// The same for verdict.txt. `run` needs only its id if the evidence was refused.
std::filesystem::path ChooseVerdictFile(const std::filesystem::path& evidence_directory,
                                        const MergedRun& run);

}  // namespace qa::report
