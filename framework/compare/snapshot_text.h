// The text of a snapshot: what is masked when it is written, and what its placeholders match.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "qa/mock/json.h"

namespace qa {

// Matches a UUID, or 16 or more hex digits.
inline constexpr const char* kIdPattern =
    "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-f]{16,}";

// What one run generated. Each predicate is asked only about text of the right form.
struct GeneratedValues {
  std::vector<std::string> paths;
  std::function<bool(const std::string& hex_digits)> is_token;
  std::function<bool(const std::string& id)> is_id;
  std::function<bool(int port)> is_port;
};

// `value` as text, with the generated paths, tokens, ids and ports masked.
std::string MaskGeneratedValues(const Json& value, const GeneratedValues& generated);

// Masks the dates and times from `start` to `end`, measured durations and pids. It keeps each line
// at its index.
std::string MaskRunTimes(const std::string& text, std::chrono::system_clock::time_point start,
                         std::chrono::system_clock::time_point end);

enum class PlaceholderMode {
  kOnlyAny,      // Only <any>, which a user wrote, matches other text.
  kByForm,       // Also, <id> matches any UUID, <date> any date, and so on.
  kLongNumbers,  // Also, <id> matches 16 or more hex digits, and <token> any 12.
};

// Returns `masked`, in which each line that matches its line of `stored` is replaced by that line.
// `observed` is `masked` before MaskRunTimes().
std::string ApplyPlaceholders(const std::string& stored, const std::string& observed,
                              const std::string& masked, PlaceholderMode mode);

}  // namespace qa
