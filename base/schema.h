// JSON Schema checks: of the files that users write.
#pragma once

#include <filesystem>
#include <string>

#include "qa/mock/json.h"

namespace qa {

// Throws InputError unless the file is an object whose "schema" is absent, or from 1 to `newest`.
void CheckFormatVersion(const Json& json, const std::filesystem::path& file, int newest = 1);

class JsonSchema {
 public:
  explicit JsonSchema(Json schema);

  // "at /files/config: unknown key 'formt'", or empty if the value fits. `place` is the value's.
  std::string misfit(const Json& value, const std::string& place = "") const;
  // Throws the misfit as an InputError that names the file.
  void check(const Json& json, const std::filesystem::path& file,
             const std::string& place = "") const;

 private:
  Json schema_;
};

// Reads a user's JSON file of a format with a version and a schema. Throws InputError.
Json ReadCheckedFile(const std::filesystem::path& file, std::string_view schema);

}  // namespace qa
