#include "base/printable.h"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "qa/mock/json.h"

namespace qa {
namespace {

bool IsInvisible(char32_t letter) {
  if (letter < 0x20) return letter != '\t' && letter != '\n';
  const bool reorders =
      (letter >= 0x202A && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
  return (letter >= 0x7F && letter <= 0x9F) || reorders || letter == 0xFFFE || letter == 0xFFFF;
}

std::string ValidUtf8(std::string_view text) {
  const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return ascii ? std::string(text) : Json::parse(Dump(text)).get<std::string>();
}

std::string WithoutCommands(std::string_view text, std::string_view escape) {
  static constexpr std::array<std::string_view, 7> kAnywhere = {
      "<CTest", "<Dart", "CTEST_FULL_OUTPUT", "##[", "##vso[", "##teamcity[", kUntestedMarker};
  std::string shown;
  shown.reserve(text.size());
  bool line_is_blank = true;
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto letter = static_cast<unsigned char>(text.front());
    const auto starts_here = [&](std::string_view command) { return text.starts_with(command); };
    if ((line_is_blank && starts_here("::")) || std::ranges::any_of(kAnywhere, starts_here)) {
      shown += fmt::format("{}{:02x}", escape, static_cast<unsigned>(letter));
    } else {
      shown += text.front();
    }
    // Some of the letters beyond ASCII are blanks too.
    line_is_blank = letter == '\n' || (line_is_blank && (letter <= ' ' || letter >= 0x80));
  }
  return shown;
}

}  // namespace

std::string Printable(std::string_view text) {
  const std::string valid = ValidUtf8(text);
  std::string shown;
  shown.reserve(valid.size());
  for (std::size_t at = 0; at < valid.size();) {
    const auto lead = static_cast<unsigned char>(valid[at]);
    const int ones = std::countl_one(lead);
    const auto length = static_cast<std::size_t>(std::max(ones, 1));
    char32_t letter = lead & (0x7FU >> ones);
    for (std::size_t next = 1; next < length; ++next) {
      letter = letter << 6 | (static_cast<unsigned char>(valid[at + next]) & 0x3FU);
    }
    if (!IsInvisible(letter)) {
      shown.append(valid, at, length);
    } else if (letter < 0x80) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned>(letter));
    } else {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(letter));
    }
    at += length;
  }
  return shown;
}

std::string ForConsole(std::string_view text) { return WithoutCommands(Printable(text), "\\x"); }
std::string JsonForConsole(std::string_view json) { return WithoutCommands(json, "\\u00"); }

}  // namespace qa
