// JSON values in the other formats that agents keep their settings in.
#pragma once

#include <string>

#include "qa/mock/json.h"

namespace qa {

// TOML has no null, so such members are left out. Throws InputError unless `table` is an object.
std::string ToToml(const Json& table);
// Every string is quoted, so that "no" and "1.10" stay text.
std::string ToYaml(const Json& value);

}  // namespace qa
