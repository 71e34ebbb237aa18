#include "release/registry_settings.h"

#include <optional>
#include <sstream>

#include <fmt/core.h>

#include "base/files.h"
#include "base/pattern.h"
#include "base/settings.h"
#include "base/text.h"

namespace qa {
namespace {

namespace fs = std::filesystem;

// npm takes its variables in any case.
std::string NpmVariable(const std::string& setting) {
  const std::string name = "npm_config_" + setting;
  return Variable(name).empty() ? Variable(UpperCase(name)) : Variable(name);
}

// The later one wins.
std::vector<fs::path> NpmrcFiles(const fs::path& node) {
  const fs::path prefix = node.parent_path().parent_path();
  const std::string global = NpmVariable("globalconfig");
  const std::string user = NpmVariable("userconfig");
  std::vector<fs::path> files;
  if (global.empty() && prefix == "/usr") files.emplace_back("/etc/npmrc");
  files.push_back(global.empty() ? prefix / "etc/npmrc" : UserPath(global));
  files.push_back(UserPath(user.empty() ? "~/.npmrc" : user));
  return files;
}

// No sandbox has the caller's variables, so npm could not fill in a ${NPM_TOKEN} itself.
std::string WithVariables(const std::string& line, mock::Redactor& redactor) {
  static const Pattern reference(R"(\$\{([^${}?]+)\??\})");
  return reference.replace_all(line, [&](const Match& match) {
    std::string value = Variable(match.text(1));
    redactor.add_variable(match.text(1), value);
    return value;
  });
}

// Nothing, if the setting is itself a credential.
std::optional<std::string> WithoutCredentials(const std::string& name, const std::string& value) {
  static const Pattern logs_in("//.*|(.*:)?(_.*|username|email|otp|key|keyfile|cert|certfile)");
  static const Pattern user(R"((://)[^/\s]*@|^[^/@\s]+:[^/\s]*@)");
  std::string rest = user.replace_all(value, [](const Match& match) { return match.text(1); });
  // The name of a scope says nothing about its registry's address.
  const std::string setting = name.substr(name.rfind(':') + 1);
  if (logs_in.match(name) || mock::HoldsSecret(setting, rest)) return std::nullopt;
  return rest;
}

std::string Unquoted(std::string_view value) {
  const bool quoted = value.size() > 1 && value.front() == value.back() &&
                      (value.front() == '"' || value.front() == '\'');
  return std::string(quoted ? value.substr(1, value.size() - 2) : value);
}

void AddNpmrcLine(const std::string& line, RegistrySettings& settings, mock::Redactor& redactor) {
  // A comment is left out, since it may hold an earlier token.
  static const Pattern setting(
      R"([\s\x{FEFF}]*([^#;=\s][^=]*?)\s*(?:=\s*("[^"]*"|'[^']*'|(?:\\.|[^#;])*?))?\s*(?:[#;].*)?)");
  const std::optional<Match> parts = setting.match(line);
  if (!parts) return;
  const std::string name = WithVariables(Unquoted(parts->text(1)), redactor);
  const std::string value = parts->has(2) ? WithVariables(parts->text(2), redactor) : "true";
  redactor.add_variable(name.substr(name.rfind(':') + 1), Unquoted(value));
  const auto add = [&](NpmSettings& to, const std::string& shown) {
    if (name.ends_with("file") && fs::is_regular_file(UserPath(Unquoted(shown)))) {
      to.npmrc +=
          fmt::format("{}={}\n", name, Dump(to.files.emplace_back(UserPath(Unquoted(shown)))));
    } else {
      to.npmrc += fmt::format("{}={}\n", name, shown);
    }
  };
  add(settings.whole, value);
  if (const auto anonymous = WithoutCredentials(name, value)) add(settings.anonymous, *anonymous);
}

}  // namespace

RegistrySettings CallersRegistrySettings(const fs::path& node, mock::Redactor& redactor) {
  const Pattern wanted(
      "(?i)(https?|no)_proxy|node_extra_ca_certs|ssl_cert_(file|dir)|npm_config_(registry|cafile)");
  RegistrySettings settings;
  for (const std::string& name : VariableNames()) {
    if (!wanted.match(name)) continue;
    const std::string& value = settings.whole.variables[name] = Variable(name);
    if (const auto anonymous = WithoutCredentials(name, value))
      settings.anonymous.variables[name] = *anonymous;
  }
  for (const fs::path& file : NpmrcFiles(node)) {
    std::istringstream lines(ReadFile(file));
    for (std::string line; std::getline(lines, line);) AddNpmrcLine(line, settings, redactor);
  }
  return settings;
}

}  // namespace qa
