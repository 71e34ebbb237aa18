// The JSON value used throughout, and the one way to read and print it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace qa::internal {
[[noreturn]] void ThrowJsonPrecondition(const char* function, const char* condition);
}

// The library asserts that a const object has the key given to operator[]. An agent may omit any
// key, so that throws std::out_of_range here and does not abort the lane.
#ifndef JSON_ASSERT
#define JSON_ASSERT(condition) \
  ((condition) ? void() : ::qa::internal::ThrowJsonPrecondition(__func__, #condition))
#endif
#include <nlohmann/json.hpp>

#include "qa/errors.h"

// Compiled once, and optimised: that takes a quarter off the time to compile a lane's file.
extern template class nlohmann::basic_json<>;

namespace qa {

using Json = nlohmann::json;

inline constexpr int kMaxJsonDepth = 256;

// Parses JSON that a person or another program wrote. A byte order mark, CRLF and comments are
// accepted. Throws InputError, naming `origin`, on bad syntax, UTF-16, a key given twice, or
// nesting deeper than kMaxJsonDepth.
Json ParseJson(std::string_view text, std::string_view origin);

// ParseJson on a regular file of at most `max_bytes`.
Json ReadJsonFile(const std::filesystem::path& file, std::size_t max_bytes = std::size_t{64} << 20);

// Never throws: invalid UTF-8 becomes U+FFFD. A negative `indent` gives one line.
std::string Dump(const Json& value, int indent = -1);

// At most `max_bytes` of `text` for a message, cut between characters and marked as cut.
std::string Excerpt(std::string_view text, std::size_t max_bytes = 300);

}  // namespace qa
