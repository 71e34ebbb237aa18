// Reads JSON that another program wrote, where any member may be missing. Nothing here throws on
// the content of a value.
#pragma once

#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

// Whether `value` has all that `pattern` has. An object may have further members, at any depth; an
// array has as many elements, each fitting its counterpart; anything else is equal.
bool Fits(const Json& value, const Json& pattern);
// The first place where it does not, as in `/turn/status is "failed"`. Empty if it fits.
std::string Misfit(const Json& value, const Json& pattern);

// The member at a JSON pointer such as "/params/turn/id"; null if there is none.
const Json& At(const Json& value, const std::string& pointer);
// The same if it is a string, and otherwise empty.
std::string TextAt(const Json& value, const std::string& pointer);
// The member of each value that has it.
std::vector<Json> EachAt(const std::vector<Json>& values, const std::string& pointer);

// The names of an object's members, sorted.
std::vector<std::string> KeysOf(const Json& object);

// The lines of `text` that are JSON objects. Other lines that are not blank go to `others`.
std::vector<Json> JsonLines(std::string_view text, std::vector<std::string>* others = nullptr);

}  // namespace qa
