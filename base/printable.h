// Makes what an agent wrote safe to show.
#pragma once

#include <string>
#include <string_view>

namespace qa {

// Valid UTF-8 that a terminal, a page and XML all show as it is. Invalid bytes become U+FFFD.
// Control characters but tab and newline, and marks that reorder text, are spelled out: \x1b.
std::string Printable(std::string_view text);

// What a lane prints to make CTest mark a test as UNTESTED.
inline constexpr std::string_view kUntestedMarker = "QA-UNTESTED";

// Printable, and without effect on CTest or a CI system, which take commands from what they show.
// The first character of each such command is spelled out: \x3cCTestLabel>, \x3a:error::.
std::string ForConsole(std::string_view text);
// The same for JSON text, whose meaning it keeps.
std::string JsonForConsole(std::string_view json);

}  // namespace qa
