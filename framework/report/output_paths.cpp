#include "report/output_paths.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/files.h"
#include "base/pattern.h"
#include "evidence/ownership.h"
#include "qa/json_pattern.h"
#include "report/text.h"

namespace qa::report {
namespace {

namespace fs = std::filesystem;

// A file name, and a text that every release has written into that file.
struct ReportFormat {
  const char* file_name;
  const char* signature;

  bool operator()(const std::string& content) const {
    return Pattern(signature).find(content).has_value();
  }
};

constexpr std::array<ReportFormat, 4> kReportFormats = {{
    {"verdict.json", R"(^\{\n(?s:.*)\n  "discovered_from": ")"},
    {"junit.xml", R"(^<\?xml [^>]*>\n<testsuites name="QA Lanes" )"},
    {"report.md", R"(^# QA Lanes: [A-Z-]+\n)"},
    {"report.html", R"(<title>QA Lanes</title>(?s:.*)<script type="application/json" id=")"},
}};
constexpr ReportFormat kVerdictTextFormat = {
    "verdict.txt", R"(^No verdict: |\d discovered \(the |"discovered_from": ")"};

bool IsFailingVerdict(const std::string& content) {
  static const Pattern kFailingVerdict(
      R"((?:\nVerdict: |\n  "verdict": ")(?:DO-NOT-SHIP|BLOCKED|INCONCLUSIVE))");
  return kFailingVerdict.find(content).has_value();
}

std::set<std::string> CollectScenarioNames(const MergedRun& run) {
  std::set<std::string> names;
  // A scenario that applied to no target has a name without one.
  for (const ScenarioHistory& scenario : run.scenarios)
    names.insert({scenario.name, scenario.row()});
  return names;
}

bool IsOwnReportDirectory(const fs::path& directory) {
  const auto is_replaceable = [&](const ReportFormat& format) {
    return IsReplaceable(directory / format.file_name, format);
  };
  return fs::is_directory(fs::symlink_status(directory)) &&
         std::ranges::all_of(kReportFormats, is_replaceable);
}

bool HasFailingReportOfOtherScenarios(const fs::path& directory, const MergedRun& run) {
  const std::string content = ReadFile(directory / "verdict.json");
  if (!IsFailingVerdict(content)) return false;
  const std::set<std::string> names = CollectScenarioNames(run);
  const Json earlier = Json::parse(content, nullptr, /*allow_exceptions=*/false);
  return std::ranges::any_of(At(earlier, "/scenarios"), [&](const Json& scenario) {
    return !names.contains(TextAt(scenario, "/name"));
  });
}

bool IsVerdictOfRun(const std::string& content, const std::string& run_id) {
  const std::string text = "\n" + content;
  const std::string line_start = "\nRun " + OneLine(run_id);
  return std::ranges::any_of(
      std::array{line_start + "\n", line_start + " on ", "\"run\": " + Dump(run_id)},
      [&](const std::string& part) { return text.find(part) != std::string::npos; });
}

// The text does not list the scenarios that passed, so the earlier run's records are read.
bool IsFailingVerdictOfOtherScenarios(const fs::path& file, const MergedRun& run) {
  const std::string content = ReadFile(file);
  if (!IsFailingVerdict(content) || IsVerdictOfRun(content, run.id)) return false;
  const std::set<std::string> names = CollectScenarioNames(run);
  try {
    return std::ranges::any_of(ReadRecords({file.parent_path()}), [&](const Record& record) {
      return !names.contains(record.result.name) && IsVerdictOfRun(content, record.result.run);
    });
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace

void RequireReportsReplaceable(const fs::path& directory) {
  for (const ReportFormat& format : kReportFormats)
    RequireReplaceable(directory / format.file_name, "report", format);
}

void RemovePassingReport(const fs::path& evidence_directory) {
  const fs::path directory = evidence_directory / "report";
  const std::string verdict = ReadFile(directory / "verdict.json");
  if (verdict.empty() || IsFailingVerdict(verdict) || !IsOwnReportDirectory(directory)) return;
  for (const ReportFormat& format : kReportFormats) fs::remove(directory / format.file_name);
}

fs::path ChooseReportDirectory(const fs::path& evidence_directory, const MergedRun& run) {
  return FindUsablePath(evidence_directory / "report", [&](const fs::path& directory) {
    return IsAbsent(directory) ||
           (IsOwnReportDirectory(directory) && !HasFailingReportOfOtherScenarios(directory, run));
  });
}

fs::path ChooseVerdictFile(const fs::path& evidence_directory, const MergedRun& run) {
  return FindUsablePath(evidence_directory / kVerdictTextFormat.file_name,
                        [&](const fs::path& file) {
                          return IsReplaceable(file, kVerdictTextFormat) &&
                                 !IsFailingVerdictOfOtherScenarios(file, run);
                        });
}

}  // namespace qa::report
