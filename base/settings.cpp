#include "base/settings.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>

#include <fmt/core.h>

#include "base/text.h"
#include "qa/errors.h"

namespace qa {
namespace {

std::vector<std::string> FixedVariables() {
  return SplitList(
      "QA_AGENT_CACHE QA_BUDGETS QA_EVIDENCE_DIR QA_ISOLATION QA_KEEP_SANDBOX QA_LIVE_API_KEY "
      "QA_LIVE_MODEL QA_LIVE_SERVER QA_LIVE_SERVER_TOKEN QA_LIVE_UNCONFINED QA_LIVE_URL QA_MUTATE "
      "QA_ORACLE QA_PAUSE_ON_FAILURE QA_RECORD QA_RUN_ID QA_SANDBOX_DIR QA_STRICT QA_TARGETS "
      "QA_TARGET_PATH QA_TIMEOUT_SCALE QA_TRACE QA_UPDATE QA_WITH");
}

// The word after QA_ has to stay: QA_URL and QA_MODEL are likely to be the user's own.
bool LacksOneWordOf(const std::string& typed, const std::string& name) {
  for (std::size_t at = name.find('_', 3); at != std::string::npos; at = name.find('_', at + 1)) {
    if (typed == std::string(name).erase(at, name.find('_', at + 1) - at)) return true;
  }
  return false;
}

// The one of `names` that `typed` is a slip for, shortens by a word, or spells with another word
// for a path at its end.
std::string MeantVariable(const std::string& typed, const std::vector<std::string>& names) {
  if (std::string nearest = Nearest(typed, names); !nearest.empty()) return nearest;
  const std::string upper = UpperCase(typed);
  for (const std::string& name : names) {
    if (LacksOneWordOf(upper, name)) return name;
  }
  for (const std::string& ending :
       SplitList("_BIN_PATH _BINARY_PATH _BINARY _EXE _EXECUTABLE _DIR _DIRECTORY _FOLDER _PATH")) {
    if (!upper.ends_with(ending)) continue;
    for (const char* ours : {"_BIN", "_DIR", "_PATH"}) {
      std::string meant = upper.substr(0, upper.size() - ending.size()) + ours;
      if (std::ranges::count(names, meant) > 0) return meant;
    }
  }
  return "";
}

void RefuseNearMisses(const std::vector<std::string>& names) {
  for (const std::string& typed : VariableNames()) {
    if (!UpperCase(typed).starts_with("QA") || Variable(typed).empty()) continue;
    const std::string meant = MeantVariable(typed, names);
    if (meant.empty() || std::ranges::count(names, typed) > 0) continue;
    throw InputError(
        fmt::format("{} is no setting of QA Lanes; did you mean {}? If the variable is your own, "
                    "rename or unset it",
                    typed, meant));
  }
}

}  // namespace

std::string Variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::vector<std::string> VariableNames() {
  std::set<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry)
    names.emplace(*entry, std::strcspn(*entry, "="));
  return {names.begin(), names.end()};
}

bool SwitchIsOn(const std::string& name) {
  const std::string value = LowerCase(Trimmed(Variable(name)));
  if (value == "1" || value == "true" || value == "yes" || value == "on") return true;
  if (value.empty() || value == "0" || value == "false" || value == "no" || value == "off") {
    return false;
  }
  throw InputError(fmt::format("{} is \"{}\"; it must be 1 or 0", name, Variable(name)));
}

std::vector<std::filesystem::path> RealHomes() {
  std::vector<std::filesystem::path> homes;
  if (!Variable("HOME").empty()) homes.emplace_back(Variable("HOME"));
  const passwd* account = getpwuid(getuid());
  if (account != nullptr && (homes.empty() || homes.front() != account->pw_dir))
    homes.emplace_back(account->pw_dir);
  return homes;
}

std::vector<std::filesystem::path> CacheFolders() {
  if (const std::string moved = Variable("QA_AGENT_CACHE"); !moved.empty())
    return {UserPath(moved)};
  std::vector<std::filesystem::path> caches;
  if (const std::filesystem::path xdg = Variable("XDG_CACHE_HOME"); !xdg.empty())
    caches.push_back(xdg / "qa-lanes");
  for (const std::filesystem::path& home : RealHomes()) caches.push_back(home / ".cache/qa-lanes");
  return caches;
}

std::filesystem::path UserPath(const std::string& typed) {
  if (typed.starts_with("~/")) return std::filesystem::path(Variable("HOME")) / typed.substr(2);
  const std::string start = Variable(kCtestLaneVariable).empty() ? "" : Variable("PWD");
  return std::filesystem::absolute(std::filesystem::path(start) / typed).lexically_normal();
}

void RefuseMisspeltVariables(const std::vector<std::string>& more) {
  std::vector<std::string> names = FixedVariables();
  names.insert(names.end(), more.begin(), more.end());
  // A candidate may have any name, so here only the last word can be known to be wrong.
  for (const std::string& typed : VariableNames()) {
    const std::size_t last = typed.rfind('_');
    if (typed.starts_with("QA_") && last > 2 &&
        !Nearest(typed.substr(last), {"CANDIDATE"}).empty()) {
      names.push_back(UpperCase(typed.substr(0, last)) + "_CANDIDATE");
    }
  }
  RefuseNearMisses(names);
}

void RefuseNearMissOf(const std::string& name) { RefuseNearMisses({name}); }

}  // namespace qa
