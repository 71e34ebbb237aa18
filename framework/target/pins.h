// The npm packages that a target's folder pins.
#pragma once

#include <filesystem>
#include <string>

namespace qa {

// Whether the folder has a lock file, or a package.json with dependencies that awaits one.
bool PinsPackages(const std::filesystem::path& folder);
// Throws InputError if its lock file was made for other dependencies than its package.json has.
void CheckPins(const std::filesystem::path& folder);
// Where qa-install-agents puts those packages, or the same with another `version` of the agent.
// Nothing is there until the folder has a lock file.
std::filesystem::path InstallFolder(const std::filesystem::path& folder,
                                    const std::string& version = "");

}  // namespace qa
