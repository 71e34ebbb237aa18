// Writes all or nothing. It is all here, so that the keeper can use it and link no library.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace qa {

// False, with errno set, if not all was written.
[[nodiscard]] inline bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// A reader sees the old content or the new, never a part. False, with errno set, if the old stays.
[[nodiscard]] inline bool TryReplaceFile(const std::filesystem::path& file,
                                         std::string_view content) {
  std::string draft;
  int out = -1;
  // A file or link that already has the draft's name is somebody else's.
  for (long suffix = gettid(); out < 0; ++suffix) {
    draft = file.string() + "." + std::to_string(suffix) + ".partial";
    out = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (out < 0 && errno != EEXIST) return false;
  }
  const bool replaced = WriteAll(out, content) && rename(draft.c_str(), file.c_str()) == 0;
  const int cause = errno;
  close(out);
  if (!replaced) unlink(draft.c_str());
  errno = cause;
  return replaced;
}

}  // namespace qa
