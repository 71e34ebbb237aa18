#pragma once

#include <filesystem>

#include "base/text.h"

namespace qa {

// In upper or lower case.
inline bool HasYamlExtension(const std::filesystem::path& file) {
  const std::string extension = LowerCase(file.extension().native());
  return extension == ".yaml" || extension == ".yml";
}

}  // namespace qa
