// Where a target's binary is on this machine.
#pragma once

#include <filesystem>
#include <string>

namespace qa {

// A target file's "binary", with a relative path made to start at the file's folder.
std::string AnchoredAt(const std::filesystem::path& folder, const std::string& binary);
// A path that may hold wildcards, or a name on the caller's PATH. The result may not exist.
std::filesystem::path LocatePattern(const std::string& pattern);
// The program of that name in the first of the colon-separated `folders` that has it, or nothing.
std::filesystem::path FindOnPath(const std::string& name, const std::string& folders);

// A path as the user typed it, or a name on the caller's PATH. The result may not exist.
std::filesystem::path LocateTyped(const std::string& typed);

}  // namespace qa
