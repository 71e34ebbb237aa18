// From the bytes of a request to JSON. This is the mock's hot path, so simdjson does the lexing.
#pragma once

#include <string_view>

#include "qa/mock/json.h"

namespace qa::mock {

struct Body {
  Json json;
  bool half_surrogate = false;  // A string held one, and has U+FFFD in its place.
};

// Accepts and refuses as ParseJson does, but for half of a surrogate pair. Throws InputError.
Body ParseBody(std::string_view text);

}  // namespace qa::mock
