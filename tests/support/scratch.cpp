#include "support/scratch.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <system_error>

namespace qa::test {

namespace fs = std::filesystem;

fs::path SourceDir() { return QA_SOURCE_DIR; }
fs::path BuildDir() { return QA_BUILD_DIR; }
fs::path Program(std::string_view name) { return BuildDir() / "bin" / name; }

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "qa-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::string Scratch::read(const fs::path& name) const {
  std::ifstream in(path_ / name, std::ios::binary);
  if (!in) throw std::system_error(errno, std::generic_category(), path_ / name);
  return {std::istreambuf_iterator<char>(in), {}};
}

}  // namespace qa::test
