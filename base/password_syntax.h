// Finds passwords by their position: in a command's flags, and in the configuration syntax of
// common tools.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qa {

struct PasswordMatch {
  std::string_view value;    // Without its quotes.
  std::string_view context;  // The whole match, which contains `value`.
};

// Views into `text`, in order of position. They may overlap. A reference such as $PASSWORD is none.
std::vector<PasswordMatch> FindPasswords(std::string_view text);

// Replaces each of them by the mask at its position, so it also masks one that is too short for a
// Redactor.
std::string MaskPasswords(std::string_view text);

// Whether `value` stands for a value that is defined elsewhere: $NAME, ${NAME}, {{name}}, <name>.
bool IsValueReference(std::string_view value);

}  // namespace qa
