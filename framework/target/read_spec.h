#pragma once

#include <filesystem>

#include "qa/target_spec.h"

namespace qa {

// `definition` fits the schema. `file` is for the messages of Section::named().
TargetSpec ReadSpec(const Json& definition, const std::filesystem::path& file);

}  // namespace qa
