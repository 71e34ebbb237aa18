#pragma once

#include <filesystem>

namespace qa {

class CredentialFilter;
enum class CredentialFiles;

// Copies a file, or the content of a folder, so that nothing in the copy leads back to `from` or to
// any other file of the user's. Both paths are real. Throws filesystem_error and InputError.
//
// A link within the tree stays a link, made relative if need be. One that leads out is replaced by
// what it leads to, unless that is part of the system. Sockets and pipes, such as those of git's
// file monitor, are left out. Each git repository becomes an independent one.
void CopySelfContained(const std::filesystem::path& from, const std::filesystem::path& to);

// The same, but without evidence. Each credential file in a directory passes through `filter`.
void CopyUserFiles(const std::filesystem::path& from, const std::filesystem::path& to,
                   CredentialFilter& filter, CredentialFiles credential_files);

}  // namespace qa
