// Scripts that were saved with Windows line endings. Linux takes the carriage return for a part of
// the interpreter's name, and a shell takes it for a part of each line's last word.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qa {

// Whether the first line ends in CRLF, and the file has a #! line or a shell script's extension.
bool IsCrlfScript(const std::filesystem::path& file);

// Names the cause and the remediation.
std::string DescribeCrlfScript(const std::string& script);

// Throws InputError if `command` executes such a script or passes it to a shell. Other
// interpreters, as in `node server.js`, accept CRLF. Relative paths start at `directory`.
void RejectCrlfScript(const std::vector<std::string>& command,
                      const std::filesystem::path& directory);

// The same for each "command" in a plugin's JSON files, which the agent starts by itself. The
// plugin's directory is written there as a variable, such as ${PLUGIN_ROOT}.
void RejectCrlfPluginCommands(const std::filesystem::path& plugin_directory);

}  // namespace qa
