#include "base/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>

#include <fmt/core.h>

#include "qa/errors.h"

namespace qa {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  const Descriptor old(std::exchange(number_, other.release()));
  return *this;
}

Descriptor::~Descriptor() {
  const int saved = errno;
  if (number_ >= 0) close(number_);
  errno = saved;
}

void ThrowErrno(std::string_view action) {
  throw HarnessError(fmt::format("{}: {}", action, std::generic_category().message(errno)));
}

std::string ReadFile(const std::filesystem::path& file) {
  return ReadFileUpTo(file, std::string::npos).value_or("");
}

std::optional<std::string> ReadFileUpTo(const std::filesystem::path& file, std::size_t max_bytes) {
  const Descriptor in(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (!in || fstat(in.get(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  if (std::cmp_greater(status.st_size, max_bytes)) return std::nullopt;
  std::string content;
  std::array<char, 1 << 14> buffer;
  // A file of /proc has the size 0, so the end is where read() says.
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(read(in.get(), buffer.data(), buffer.size()))) > 0;) {
    content.append(buffer.data(), static_cast<std::size_t>(size));
    if (content.size() > max_bytes) return std::nullopt;
  }
  return content;
}

std::string ReadTextFile(const std::filesystem::path& file, std::size_t max_bytes) {
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error == std::errc::not_supported) throw InputError(file.string() + ": not a regular file");
  if (error) throw InputError(fmt::format("{}: {}", file.string(), error.message()));
  if (size > max_bytes) {
    throw InputError(
        fmt::format("{}: larger than the limit of {} bytes", file.string(), max_bytes));
  }
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary)
           .read(text.data(), static_cast<std::streamsize>(size))) {
    throw InputError(fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
  }
  return text;
}

void ReplaceFile(const std::filesystem::path& file, std::string_view content) {
  if (!TryReplaceFile(file, content)) ThrowErrno("cannot write " + file.string());
}

}  // namespace qa
