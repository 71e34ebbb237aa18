#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace qa::test {

std::filesystem::path SourceDir();
std::filesystem::path BuildDir();
// A program in the build's bin folder.
std::filesystem::path Program(std::string_view name);

// A temporary folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Creates parent folders as needed, and returns the file's full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;
  // Throws if the file cannot be read.
  std::string read(const std::filesystem::path& name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace qa::test
