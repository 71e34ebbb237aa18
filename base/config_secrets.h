// Extracts the secret values from the text of a configuration file, and leaves ordinary settings
// such as PORT=3000 alone.
#pragma once

#include <string>
#include <vector>

namespace qa {

// What a long mix of letters and digits is if its name does not say "secret".
enum class RandomValues { kAreSecrets, kAreSettings };

// For dotenv, INI, TOML, YAML, JSON and XML, and the formats of base/password_syntax.h.
std::vector<std::string> ExtractConfigSecrets(const std::string& text, RandomValues random_values);

struct SanitizedConfig {
  std::string text;
  std::vector<std::string> secrets;
};

// Removes the credentials from each URL, and each other setting that holds a secret.
SanitizedConfig SanitizeGitConfig(const std::string& text);

}  // namespace qa
