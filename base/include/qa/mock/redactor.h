// Keeps secrets out of everything that is stored: evidence, journals and cassettes.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "qa/mock/json.h"

namespace qa::mock {

// Whether the words of a variable's or header's name say that it holds a secret, as those of GH_PAT
// and x-api-key do, and those of KEYBOARD and TOKEN_FILE do not.
bool IsSecretName(std::string_view name);

// Whether the value must not be shown, however short it is. Either the name is that of a secret and
// the value is no mere setting, as in MAX_TOKENS=100000, or the value has a credential inside it,
// as a URL with a password has.
bool HoldsSecret(std::string_view name, std::string_view value);

// Thread-safe.
class Redactor {
 public:
  static constexpr std::string_view kMask = "[redacted]";
  // Shorter values, such as "1" or "true", would mask ordinary text wherever it occurs.
  static constexpr std::size_t kShortestSecret = 6;

  // Starts with the secrets in this process's variables.
  Redactor();

  void add_secret(std::string_view value);
  void add_secrets_of(const Redactor& other);
  // Adds what HoldsSecret() finds: the value, or the credentials inside it.
  void add_variable(std::string_view name, std::string_view value);

  // Masks each known secret, also in its JSON-escaped form, and the credentials of every URL.
  std::string text(std::string text) const;
  // Masks keys and strings as text() does, and the value of every secret-named string member
  // of an object called "headers" or "environment".
  Json json(Json value) const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> secrets_;  // Longest first, so that none is left half masked.
};

}  // namespace qa::mock
