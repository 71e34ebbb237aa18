#pragma once

#include "qa/mock/json.h"

namespace qa {

// A small value that fits the JSON Schema, as far as its common keywords go: an agent checks a
// call's arguments before it passes the call on.
Json SampleArguments(const Json& schema);

}  // namespace qa
