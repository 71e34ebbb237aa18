// ${name} in the strings and keys of a target file. $${ is a literal ${.
#pragma once

#include <set>
#include <string>

#include "qa/mock/json.h"

namespace qa {

// A string that is one placeholder takes the value's own type, and an array given that way is
// spliced into the array around it. Values are never expanded again, so text stays text.
// ${name|shell} gives the value as one word of a shell, and ${name|json} as JSON.
// Throws InputError for a name that `values` lacks.
Json Expand(const Json& part, const Json& values);

// Fills one name, and leaves every other placeholder for later.
Json Bind(const Json& part, const std::string& name, const std::string& text);

std::set<std::string> PlaceholdersIn(const Json& part);

}  // namespace qa
