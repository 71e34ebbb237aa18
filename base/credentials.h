// Finds credentials inside longer text. It is more lenient than a URL parser, since a URL that no
// program accepts gives its password away all the same.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qa::mock {

// In running text a quote closes a URL. In a variable's value it may be part of the password.
enum class UrlEnd { kBlank, kBlankOrQuote };

// The user and password, and each secret-named query value, of every URL. They are views into
// `text` in the order in which they begin, and may overlap. Takes linear time.
std::vector<std::string_view> UrlCredentials(std::string_view text, UrlEnd end);

// What is worth masking wherever it occurs, of the URLs and the name=value pairs in a variable's
// value: each as it is written, and percent-decoded.
std::vector<std::string> SecretsInside(std::string_view value);

}  // namespace qa::mock
