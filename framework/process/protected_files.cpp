#include "process/protected_files.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/files.h"

namespace qa {
namespace {

// Empty if there is no such file.
std::string Fingerprint(const std::filesystem::path& file) {
  if (std::error_code unreachable; !std::filesystem::exists(file, unreachable)) return "";
  try {
    return Sha256OfFile(file);
  } catch (const HarnessError& unreadable) {
    return unreadable.what();
  }
}

bool Mentions(const std::filesystem::path& file, const std::string& text) {
  std::error_code gone;
  return std::filesystem::is_regular_file(file, gone) &&
         ReadFile(file).find(text) != std::string::npos;
}

}  // namespace

void ProtectedFiles::add(const std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& file : files) digests_.try_emplace(file, Fingerprint(file));
}

std::vector<Finding> ProtectedFiles::changes(const std::filesystem::path& root) const {
  std::vector<Finding> findings;
  for (const auto& [file, before] : digests_) {
    const std::string after = Fingerprint(file);
    if (after == before) continue;
    const char* verb = after.empty() ? "removed" : "changed";
    const std::string change =
        fmt::format("the real file {} was {}", file.string(), before.empty() ? "created" : verb);
    if (Mentions(file, root.filename())) {
      findings.push_back(
          {Outcome::kFail, Layer::kProduct, change + " by this scenario: it names the sandbox"});
    } else {
      findings.push_back({Outcome::kUntested, Layer::kHarness,
                          change + " during the scenario, by the agent under test or by another "
                                   "program; the reaper tier cannot tell which"});
    }
  }
  return findings;
}

}  // namespace qa
