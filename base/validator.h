// Applies a JSON Schema, of draft 7 or 2020-12, that anyone may have written. The work is bounded,
// and a keyword that is malformed costs only that keyword.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "qa/mock/json.h"

namespace qa {

struct Validation {
  std::string misfit;  // "at /files/config: unknown key 'formt'", or empty if the value fits.
  std::set<std::string> skipped;  // What could not be applied, and so says nothing of the value.
};

// `place` is the value's. A step is about one keyword on one value. Never throws.
Validation Validate(const Json& schema, const Json& value, std::size_t most_steps,
                    const std::string& place = "");

// Whether JSON Schema has a type of this name.
bool IsSchemaType(const Json& name);

}  // namespace qa
