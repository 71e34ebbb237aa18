// Proof that QA Lanes created a path under its present name. Only such a path may be replaced or
// removed. A symbolic link is never owned.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace qa {

// Whether there is no entry at `path`, not even a dangling symbolic link.
bool IsAbsent(const std::filesystem::path& path);

// The first of `path`, `path`-2, `path`-3... that `is_usable`. The number precedes an extension.
std::filesystem::path FindUsablePath(
    const std::filesystem::path& path,
    const std::function<bool(const std::filesystem::path&)>& is_usable);

// Creates `directory` together with a marker file that holds its name. Does nothing if the path
// exists or cannot be created. Safe between processes.
void CreateOwnedDirectory(const std::filesystem::path& directory);
bool IsOwnedDirectory(const std::filesystem::path& directory);

// Whether the content of a file has the format that QA Lanes writes to that file.
using FormatCheck = std::function<bool(const std::string& content)>;

// Whether `file` is absent, or is a regular file that is empty or passes `has_format`.
bool IsReplaceable(const std::filesystem::path& file, const FormatCheck& has_format);
// Throws InputError, naming `file` and `format_name`, unless it is replaceable.
void RequireReplaceable(const std::filesystem::path& file, std::string_view format_name,
                        const FormatCheck& has_format);

}  // namespace qa
