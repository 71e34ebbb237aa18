// The caller's environment variables.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qa {

// CTest sets this, to the lane's name, for every scenario; that also marks scenarios in a plan.
inline constexpr const char* kCtestLaneVariable = "QA_CTEST_LANE";

// Empty if unset.
std::string Variable(const std::string& name);
// Of all that are set, sorted.
std::vector<std::string> VariableNames();
// Accepts 1, true, yes, on and their opposites in any case. Throws InputError on anything else.
bool SwitchIsOn(const std::string& name);
// HOME first. A caller who has moved HOME still has a real one, with real credentials in it.
std::vector<std::filesystem::path> RealHomes();
// Where QA Lanes may keep what it downloads, best first: QA_AGENT_CACHE, or the user's cache
// folders.
std::vector<std::filesystem::path> CacheFolders();
// A path that the user typed, made absolute. A leading ~/ is the home, and a relative path starts
// where the user's shell was, since CTest runs each test in another folder.
std::filesystem::path UserPath(const std::string& typed);

// A misspelt variable would be ignored, and something else tested than the user meant. These throw
// InputError with the right name. A variable that resembles none of ours is the user's own.
// `more` are the names that depend on the lane, such as QA_CODEX_BIN.
void RefuseMisspeltVariables(const std::vector<std::string>& more = {});
void RefuseNearMissOf(const std::string& name);

}  // namespace qa
