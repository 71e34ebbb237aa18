#include "base/secret_names.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include "base/text.h"
#include "qa/mock/redactor.h"

namespace qa::mock {
namespace {

using NameWords = std::vector<std::string>;
using Vocabulary = std::initializer_list<std::string_view>;

bool IsAmong(std::string_view word, Vocabulary words) {
  return std::ranges::find(words, word) != words.end();
}

// In capitals. A word ends at anything but a letter, and where camelCase begins the next.
NameWords WordsOfName(std::string_view name) {
  NameWords words;
  bool in_word = false;
  bool after_small = false;
  for (const char letter : name) {
    const bool small = letter >= 'a' && letter <= 'z';
    const bool capital = letter >= 'A' && letter <= 'Z';
    if ((small && !in_word) || (capital && (!in_word || after_small))) words.emplace_back();
    in_word = small || capital;
    after_small = small;
    if (in_word) words.back() += small ? static_cast<char>(letter - 'a' + 'A') : letter;
  }
  return words;
}

// Long words are found inside others, as in PGPASSWORD. Short ones are not, because of BYPASS.
bool HasInside(std::string_view word, Vocabulary parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return word.find(part) != std::string_view::npos; });
}

bool MeansPassword(const std::string& word) {
  return HasInside(word, {"PASSWORD", "PASSWD", "PASSPHRASE", "PASSCODE"}) ||
         IsAmong(word,
                 {"PASS", "PW", "PWD", "SSHPASS", "PGPASS", "DBPASS", "STOREPASS", "KEYPASS"});
}

bool MeansSecret(const NameWords& words, std::size_t index) {
  const std::string& word = words[index];
  if (word == "PWD") return words.size() > 1 && !IsAmong(words[0], {"OLD", "INIT", "ORIGINAL"});
  if (word == "KEY" || word == "KEYS") {
    return index == 0 || !IsAmong(words[index - 1], {"PUBLIC", "PUB", "CACHE", "CONFIG", "SORT",
                                                     "IDEMPOTENCY", "WEBSOCKET", "PARTITION"});
  }
  if (HasInside(word, {"TOKENIZ", "TOKENIS", "SECRETAR"})) return false;
  return MeansPassword(word) ||
         IsAmong(word, {"PAT", "AUTH", "JWT", "BEARER", "CREDS", "SIG", "SIGNATURE"}) ||
         HasInside(word, {"TOKEN", "SECRET", "COOKIE", "CREDENTIAL", "AUTHORIZATION", "APIKEY",
                          "ACCESSKEY", "PRIVATEKEY", "AUTHKEY"});
}

// A name that ends so says where a secret is, or how it is used.
bool IsAboutASecret(const NameWords& words) {
  const std::string& last = words.back();
  if (IsAmong(last, {"URL", "URI", "ENDPOINT"}))
    return words.size() < 2 || words.end()[-2] != "SECRET";
  return IsAmong(last, {"FILE", "PATH",   "DIR",       "SOCK",     "SOCKET",   "HOST",
                        "PORT", "DOMAIN", "NAME",      "USER",     "USERNAME", "TYPE",
                        "MODE", "METHOD", "PROVIDER",  "BACKEND",  "HELPER",   "COMMAND",
                        "CMD",  "FORMAT", "ALGORITHM", "BINDINGS", "THROUGH",  "VAR"});
}

bool NamesASecret(const NameWords& words) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (MeansSecret(words, index)) return !IsAboutASecret(words);
  }
  return false;
}

// Nobody counts anything in as many digits as a key has.
bool IsQuantity(const NameWords& words, std::string_view value) {
  constexpr std::size_t kLongestQuantity = 15;
  if (value.size() > kLongestQuantity ||
      value.find_first_not_of("0123456789_.,-") != std::string_view::npos)
    return false;
  const auto counts = [](const std::string& word) {
    return word.ends_with("TOKENS") ||
           IsAmong(word, {"MAX", "MIN", "NUM", "LIMIT", "COUNT", "BUDGET", "LENGTH", "SIZE", "TTL",
                          "TIMEOUT", "EXPIRY", "AGE", "MS", "SECONDS", "ITERATIONS"});
  };
  if (std::ranges::any_of(words, counts)) return true;
  return !MeansSecret(words, words.size() - 1) && std::ranges::none_of(words, MeansPassword);
}

bool IsSwitch(std::string_view value) {
  return IsAmong(LowerCase(value),
                 {"true", "false", "yes", "no", "on", "off", "none", "auto", "always", "never",
                  "enabled", "disabled", "required", "optional", "default", "unlimited"});
}

// A key in Base64 may begin with a slash too.
bool IsExistingPath(std::string_view value) {
  std::error_code absent;
  return value.starts_with('/') && std::filesystem::exists(value, absent);
}

}  // namespace

bool IsSecretName(std::string_view name) { return NamesASecret(WordsOfName(name)); }

bool IsSecretValue(std::string_view name, std::string_view value) {
  const NameWords words = WordsOfName(name);
  value = Trimmed(value);
  return !value.empty() && NamesASecret(words) && !IsSwitch(value) && !IsQuantity(words, value) &&
         !IsExistingPath(value);
}

}  // namespace qa::mock
