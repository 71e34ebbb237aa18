// Writes a user's first scenarios.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "target/catalog.h"

namespace qa {

// A scenario, its schema and a CI workflow below `folder`. A file that exists is kept. Returns a
// line about each. Throws HarnessError.
std::string WriteFirstFiles(const std::filesystem::path& folder);

struct Imported {
  std::string yaml;
  std::vector<std::string> notes;  // What was masked or left out.
};

// The transcript of any known target whose driver reads files. Throws InputError.
Imported ImportTranscript(const std::filesystem::path& file, const Catalog& catalog);

// False if something of that name exists, which is then left alone. Throws HarnessError.
bool WriteNewFile(const std::filesystem::path& file, std::string_view content);

}  // namespace qa
