#include "files/secrets.h"

#include <map>

#include <fmt/core.h>

#include "base/credentials.h"
#include "base/digest.h"
#include "base/pattern.h"
#include "base/secret_names.h"
#include "base/settings.h"

namespace qa::mock {
namespace {

// By a name that another run has too.
std::map<std::string, std::string> NamedSecrets(const Request& request) {
  std::map<std::string, std::string> secrets;
  const auto add = [&](const std::string& name, const std::string& value) {
    std::vector<std::string> parts = SecretsInside(value);
    if (IsSecretValue(name, value)) {
      secrets[name] = value;
      if (name == "authorization") parts.push_back(value.substr(value.rfind(' ') + 1));
    }
    int number = 0;
    for (std::string& part : parts) secrets[fmt::format("{}#{}", name, ++number)] = std::move(part);
  };
  for (const std::string& name : VariableNames()) add(name, Variable(name));
  for (const auto& [name, value] : request.headers) add(name, value);
  std::erase_if(
      secrets, [](const auto& secret) { return secret.second.size() < Redactor::kShortestSecret; });
  return secrets;
}

std::string CheckOf(const std::string& secret) { return Sha256(secret).substr(0, 3); }

}  // namespace

Json Generalise(const Json& step, const Request& request, const Aliases& aliases,
                const Redactor& redactor) {
  Replacements hidden = Placeholders(request, aliases);
  for (const auto& [name, secret] : NamedSecrets(request)) {
    hidden.emplace_back(secret, fmt::format("{{{{qa:${}:{}}}}}", name, CheckOf(secret)));
  }
  // The redactor is to look for known secrets only: not at the URLs that the model made up.
  const std::string mask(Redactor::kMask);
  const Json guarded = Replace(Replace(step, hidden), {{"://", "{{qa:/}}"}, {mask, "{{qa:*}}"}});
  const Json masked =
      MapStrings(guarded, [&](const std::string& text) { return redactor.text(text); });
  return Replace(masked, {{"{{qa:/}}", "://"}, {"{{qa:*}}", mask}, {mask, "{{qa:$}}"}});
}

Json Specialise(const Json& step, const Request& request, const Aliases& aliases,
                std::string& lacking) {
  static const Pattern kPlaceholder(R"(\{\{qa:(?:\$([^:}]*):?(\w*)|[^}]*)\}\})");
  std::map<std::string, std::string> texts;
  for (const auto& [text, placeholder] : Placeholders(request, aliases)) texts[placeholder] = text;
  const auto restore = [&](const Match& match) -> std::string {
    if (const auto found = texts.find(match.text()); found != texts.end()) return found->second;
    const std::string name = match.text(1);
    std::string secret = name.empty() ? "" : NamedSecrets(request)[name];
    // Another value will do only if the model was told that one, and so would have repeated it.
    if (!secret.empty() && (CheckOf(secret) == match.text(2) || request.mentions(secret)))
      return secret;
    lacking = !match.has(1) ? match.text() + ", which this run does not have"
              : name.empty()
                  ? "a secret that was masked"
                  : fmt::format("the secret of {}, which {}", name.substr(0, name.find('#')),
                                secret.empty() ? "is not set" : "now has another value");
    return match.text();
  };
  return MapStrings(
      step, [&](const std::string& text) { return kPlaceholder.replace_all(text, restore); });
}

}  // namespace qa::mock
