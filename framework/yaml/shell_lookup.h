// Gives a command the meaning that it has in its user's shell, for a sandbox that has neither that
// shell's PATH nor its folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qa::yaml {

// A bare program is found on the caller's PATH. A word that names a file in `folder`, or that
// starts with ./ or ../ and names anything there, becomes its full path. Throws InputError.
std::vector<std::string> AsRunIn(const std::filesystem::path& folder,
                                 std::vector<std::string> words);

}  // namespace qa::yaml
