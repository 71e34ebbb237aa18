#include "evidence/ownership.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/random.h"
#include "qa/errors.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnershipMarker = ".created-by-qa-lanes";
// Above the size of any report, receipt or manifest.
constexpr std::uintmax_t kMaxReplaceableBytes = std::uintmax_t{256} << 20;

fs::file_type GetEntryType(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

}  // namespace

bool IsAbsent(const fs::path& path) {
  // `none` is a failed lstat(), whose cause the next write reports.
  const fs::file_type type = GetEntryType(path);
  return type == fs::file_type::not_found || type == fs::file_type::none;
}

fs::path FindUsablePath(const fs::path& path,
                        const std::function<bool(const fs::path&)>& is_usable) {
  fs::path candidate = path;
  for (int number = 2; !is_usable(candidate); ++number) {
    candidate.replace_filename(
        fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  }
  return candidate;
}

void CreateOwnedDirectory(const fs::path& directory) {
  if (!IsAbsent(directory)) return;
  // By a rename, so that no other process sees the directory without its marker.
  const fs::path draft = fmt::format("{}.{}.partial", directory.string(), RandomHex(12));
  std::error_code error;
  if (!fs::create_directory(draft, error)) return;
  if (TryReplaceFile(draft / kOwnershipMarker, directory.filename().native())) {
    fs::rename(draft, directory, error);
    if (!error) return;
  }
  fs::remove_all(draft, error);
}

bool IsOwnedDirectory(const fs::path& directory) {
  return GetEntryType(directory) == fs::file_type::directory &&
         ReadFile(directory / kOwnershipMarker) == directory.filename().native();
}

bool IsReplaceable(const fs::path& file, const FormatCheck& has_format) {
  if (IsAbsent(file)) return true;
  if (GetEntryType(file) != fs::file_type::regular) return false;
  std::error_code ignored;
  const std::uintmax_t size = fs::file_size(file, ignored);
  return size == 0 || (size <= kMaxReplaceableBytes && has_format(ReadFile(file)));
}

void RequireReplaceable(const fs::path& file, std::string_view format_name,
                        const FormatCheck& has_format) {
  if (IsReplaceable(file, has_format)) return;
  const std::string cause = GetEntryType(file) == fs::file_type::symlink
                                ? "is a symbolic link"
                                : fmt::format("is not a {} written by QA Lanes", format_name);
  throw InputError(fmt::format("{} {}, so it is not replaced; move it or choose another path",
                               file.string(), cause));
}

}  // namespace qa
