// Checks target files. Each function throws InputError with the file, the place and the cause.
#pragma once

#include <filesystem>

#include "qa/mock/json.h"

namespace qa {

// What must hold before a file can be merged with the one that it extends.
void CheckTargetHeader(const Json& own, const std::filesystem::path& file);

// A merged definition, which may be a mere base, against schemas/target.schema.json.
void CheckTargetSchema(const Json& definition, const std::filesystem::path& file);

// The rules beyond the schema, for a target that is to be run.
void CheckTarget(const Json& definition, const std::filesystem::path& file);

}  // namespace qa
