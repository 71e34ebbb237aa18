#include "qa/mock/redactor.h"

#include <unistd.h>

#include <algorithm>

#include "base/credentials.h"
#include "base/secret_names.h"
#include "base/text.h"

namespace qa::mock {
namespace {

std::string WithoutUrlCredentials(std::string text) {
  const std::vector<std::string_view> credentials = UrlCredentials(text, UrlEnd::kBlankOrQuote);
  if (credentials.empty()) return text;
  return ReplaceSpans(text, credentials, Redactor::kMask);
}

}  // namespace

bool HoldsSecret(std::string_view name, std::string_view value) {
  return IsSecretValue(name, value) || !UrlCredentials(value, UrlEnd::kBlank).empty() ||
         !SecretsInside(value).empty();
}

Redactor::Redactor() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    add_variable(variable.substr(0, equals), variable.substr(equals + 1));
  }
}

void Redactor::add_secret(std::string_view value) {
  if (value.size() < kShortestSecret) return;
  // Output is masked line by line, and programs trim what they are given.
  for (std::string_view rest = value; !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = Trimmed(rest.substr(0, end));
    if (line.size() < value.size()) add_secret(line);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  const std::string quoted = Dump(value);
  const std::scoped_lock lock(mutex_);
  for (const std::string& form : {std::string(value), quoted.substr(1, quoted.size() - 2)}) {
    if (std::ranges::find(secrets_, form) == secrets_.end()) secrets_.push_back(form);
  }
  std::ranges::sort(secrets_, std::greater<>(), &std::string::size);
}

void Redactor::add_secrets_of(const Redactor& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  for (const std::string& secret : other.secrets_) {
    if (std::ranges::find(secrets_, secret) == secrets_.end()) secrets_.push_back(secret);
  }
  std::ranges::sort(secrets_, std::greater<>(), &std::string::size);
}

void Redactor::add_variable(std::string_view name, std::string_view value) {
  for (const std::string& secret : SecretsInside(value)) add_secret(secret);
  if (!IsSecretValue(name, value)) return;
  add_secret(value);
  for (const std::string_view scheme : {"bearer ", "basic ", "token "}) {
    if (LowerCase(value.substr(0, scheme.size())) == scheme)
      add_secret(value.substr(scheme.size()));
  }
}

std::string Redactor::text(std::string text) const {
  const std::scoped_lock lock(mutex_);
  for (const std::string& secret : secrets_) {
    std::size_t at = text.find(secret);
    if (at == std::string::npos) continue;
    std::string masked;
    std::size_t from = 0;
    for (; at != std::string::npos; at = text.find(secret, from)) {
      masked.append(text, from, at - from).append(kMask);
      from = at + secret.size();
    }
    text = std::move(masked.append(text, from));
  }
  return WithoutUrlCredentials(std::move(text));
}

Json Redactor::json(Json value) const {
  if (value.is_string()) return text(std::move(value.get_ref<std::string&>()));
  if (value.is_array()) {
    for (Json& element : value) element = json(std::move(element));
  }
  if (!value.is_object()) return value;
  Json masked = Json::object();
  for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
    if ((key == "headers" || key == "environment") && member.is_object()) {
      for (auto& [name, content] : member.get_ref<Json::object_t&>()) {
        if (content.is_string() && IsSecretValue(name, content.get_ref<std::string&>()))
          content = kMask;
      }
    }
    masked[text(key)] = json(std::move(member));
  }
  return masked;
}

}  // namespace qa::mock
