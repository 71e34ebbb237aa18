// Edits a repository's index as gitformat-index(5) describes it, so git need not be installed.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace qa {

// Does what `git update-index --assume-unchanged` does, so that git does not report these files as
// deleted. `paths` are relative to the work tree; untracked ones are ignored. An index that is
// absent or of an unknown version stays as it is.
void MarkAssumeUnchanged(const std::filesystem::path& git_directory,
                         const std::set<std::string>& paths);

}  // namespace qa
