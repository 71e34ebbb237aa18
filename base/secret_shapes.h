// Finds the secrets in a text from elsewhere, whose values no variable here gives away.
#pragma once

#include <string>
#include <vector>

#include "qa/mock/redactor.h"

namespace qa {

// Each private key, each word in the shape of a common API key, each bearer token, and each
// password of base/password_syntax.h. A password that is too short for a Redactor comes with its
// context, as in "DB_PASSWORD=abc".
std::vector<std::string> FindSecretsBySyntax(std::string_view text);

// Tells the redactor of those, and of each value that is assigned to a secret's name.
void LearnSecrets(const std::string& text, mock::Redactor& redactor);

}  // namespace qa
