#include "base/credentials.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/secret_names.h"
#include "qa/mock/redactor.h"

namespace qa::mock {
namespace {

constexpr std::string_view kAfterScheme = "://";
constexpr std::size_t kNowhere = std::string_view::npos;

struct Credentials {
  std::vector<std::string_view> users;  // Each with its password, if it has one.
  std::vector<std::string_view> values;
};

bool EndsUrl(char letter, UrlEnd end) {
  if (static_cast<unsigned char>(letter) <= ' ') return true;
  return end == UrlEnd::kBlankOrQuote && std::string_view("\"'`<>\\").find(letter) != kNowhere;
}

bool IsPartOfName(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
}

void AddSecretValues(std::string_view pairs, std::string_view separators,
                     std::vector<std::string_view>& values) {
  while (!pairs.empty()) {
    const std::string_view pair = pairs.substr(0, pairs.find_first_of(separators));
    pairs.remove_prefix(std::min(pair.size() + 1, pairs.size()));
    const std::size_t equals = pair.find('=');
    if (equals == kNowhere) continue;
    const std::string_view name = pair.substr(0, equals);
    if (std::ranges::all_of(name, IsPartOfName) && IsSecretValue(name, pair.substr(equals + 1)))
      values.push_back(pair.substr(equals + 1));
  }
}

// `rest` follows the scheme, which ends `before`.
std::string_view UserOf(std::string_view before, std::string_view rest) {
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  const std::size_t colon = authority.find(':');
  if (const std::size_t at = authority.rfind('@'); at != kNowhere) {
    // On the web a token often stands in the user's place. Elsewhere a user is only a name.
    const bool web = before.ends_with("http") || before.ends_with("https") ||
                     before.ends_with("ws") || before.ends_with("wss");
    return colon < at || web ? authority.substr(0, at) : "";
  }
  // What follows the colon is no port, so it is a password with a slash that nobody escaped.
  const bool cut_short = colon != kNowhere && !authority.starts_with('[') &&
                         authority.find_first_not_of("0123456789", colon + 1) != kNowhere;
  const std::size_t at = cut_short ? rest.find('@') : kNowhere;
  return at == kNowhere ? "" : rest.substr(0, at);
}

Credentials CredentialsOfUrls(std::string_view text, UrlEnd end) {
  Credentials found;
  std::size_t url_end = 0;
  for (std::size_t at = text.find(kAfterScheme); at != kNowhere;) {
    const std::size_t start = at + kAfterScheme.size();
    if (start > url_end) {  // Else this URL is inside the last one, whose query has been read.
      url_end = start;
      while (url_end < text.size() && !EndsUrl(text[url_end], end)) ++url_end;
      AddSecretValues(text.substr(start, url_end - start), "?&;#", found.values);
    }
    const std::size_t next = text.find(kAfterScheme, start);
    const std::string_view user =
        UserOf(text.substr(0, at), text.substr(start, std::min(next, url_end) - start));
    if (!user.empty()) found.users.push_back(user);
    at = next;
  }
  return found;
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape = text[at] == '%' && at + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return decoded;
}

}  // namespace

std::vector<std::string_view> UrlCredentials(std::string_view text, UrlEnd end) {
  Credentials found = CredentialsOfUrls(text, end);
  found.values.insert(found.values.end(), found.users.begin(), found.users.end());
  std::ranges::sort(found.values, {}, [](std::string_view part) { return part.data(); });
  return std::move(found.values);
}

std::vector<std::string> SecretsInside(std::string_view value) {
  // A shorter user is a name such as "postgres", which ordinary text has too.
  constexpr std::size_t kShortestTokenAsUser = 16;
  Credentials found = CredentialsOfUrls(value, UrlEnd::kBlank);
  AddSecretValues(value, "?&;#, \n", found.values);
  for (const std::string_view user : found.users) {
    const std::string_view name = user.substr(0, user.find(':'));
    if (name.size() >= kShortestTokenAsUser) found.values.push_back(name);
    if (name.size() < user.size()) found.values.push_back(user.substr(name.size() + 1));
  }
  std::vector<std::string> secrets;
  for (const std::string_view secret : found.values) {
    if (secret.size() < Redactor::kShortestSecret) continue;
    secrets.emplace_back(secret);
    secrets.push_back(PercentDecoded(secret));
  }
  return secrets;
}

}  // namespace qa::mock
