// Small file and descriptor helpers for every room.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/whole_file.h"

namespace qa {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// Throws HarnessError with "<action>: <errno's text>".
[[noreturn]] void ThrowErrno(std::string_view action);

// Empty if the file cannot be read or is no regular file: a FIFO or a device may never end.
std::string ReadFile(const std::filesystem::path& file);
// The same, but std::nullopt if the file has more than `max_bytes`, or grows beyond that.
std::optional<std::string> ReadFileUpTo(const std::filesystem::path& file, std::size_t max_bytes);
// The content of a user's file. Throws InputError unless it is regular and at most `max_bytes`.
std::string ReadTextFile(const std::filesystem::path& file, std::size_t max_bytes);
// A reader sees the old content or the new, never a part. Throws HarnessError.
void ReplaceFile(const std::filesystem::path& file, std::string_view content);

}  // namespace qa
