// What a provider hands out with a reply and wants back unchanged. A seal depends on its subject
// alone, so a session may go on with another mock.
#pragma once

#include <string>
#include <string_view>

namespace qa::mock {

// Valid base64, which clients insist on.
std::string Seal(std::string_view subject);
// A text that proves itself, for a client that drops the id of the item which held it.
std::string Sealed(std::string_view subject);
bool IsSealed(std::string_view text);

// Whether a Gemini model of this name signs its calls, as those from version 3 on do.
bool SignsCalls(const std::string& model);

}  // namespace qa::mock
