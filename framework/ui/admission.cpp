#include "ui/admission.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/text.h"

namespace qa::ui {

std::string WhyNotAdmitted(const mock::HttpRequest& request, int port, const std::string& token) {
  const auto named = request.headers.find("host");
  const std::string host = named == request.headers.end() ? "" : LowerCase(named->second);
  // Another name for this address is how a site gets past the browser's own check.
  if (host != fmt::format("127.0.0.1:{}", port) && host != fmt::format("localhost:{}", port))
    return fmt::format("the Host must be 127.0.0.1:{0} or localhost:{0}", port);
  const auto origin = request.headers.find("origin");
  if (origin != request.headers.end() && origin->second != "http://" + host)
    return "the Origin must be this page";
  // Digests, so that the time of the comparison tells nothing.
  if (Sha256(QueryValue(request.target, "token")) != Sha256(token))
    return "the token is missing or wrong; open the URL that qa-lanes ui printed";
  return "";
}

std::string QueryValue(const std::string& target, const std::string& name) {
  const std::size_t query = target.find('?');
  if (query == std::string::npos) return "";
  for (const std::string& parameter : SplitList(std::string_view(target).substr(query + 1), "&")) {
    if (parameter.starts_with(name + "=")) return parameter.substr(name.size() + 1);
  }
  return "";
}

}  // namespace qa::ui
