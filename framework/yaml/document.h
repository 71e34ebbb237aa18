// Parses a YAML file, and refuses each form in which YAML would quietly mean something else.
#pragma once

#include <filesystem>
#include <vector>

#include "yaml/node.h"

namespace qa::yaml {

// The most for a file, and for what its aliases expand to.
inline constexpr std::size_t kLargestDocument = std::size_t{4} << 20;
inline constexpr std::size_t kMostNodes = 100'000;
inline constexpr std::size_t kDeepestNesting = 64;

// The file's documents, without empty ones, and with merge keys resolved. The limits are for all
// of them together. Throws InputError with the file and the line.
std::vector<Node> ParseDocuments(const std::string& text, const std::filesystem::path& file);

}  // namespace qa::yaml
