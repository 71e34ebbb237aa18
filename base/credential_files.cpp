#include "base/credential_files.h"

#include <algorithm>
#include <initializer_list>

#include "base/config_secrets.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/text.h"
#include "qa/errors.h"

namespace qa {
namespace {

constexpr std::size_t kMaxCredentialFileBytes = std::size_t{1} << 20;

enum class CredentialFormat {
  kNone,
  kVariables,    // Always hidden. A random value is a secret under any name.
  kPasswords,    // Always hidden.
  kToken,        // Always hidden. The whole content is the secret.
  kKeyStore,     // Always hidden. Binary.
  kPrivateKey,   // Hidden if it holds a private key, and not only a certificate.
  kToolConfig,   // Hidden if it holds a secret.
  kAgentConfig,  // Never hidden: it declares the servers and hooks that are under test.
};

using NameList = std::initializer_list<std::string_view>;

bool EqualsAny(std::string_view name, NameList names) {
  return std::ranges::find(names, name) != names.end();
}

bool StartsWithAny(std::string_view name, NameList prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool EndsWithAny(std::string_view name, NameList suffixes) {
  return std::ranges::any_of(suffixes, [&](auto suffix) { return name.ends_with(suffix); });
}

bool IsTemplateName(std::string_view name) {
  return std::ranges::any_of(SplitList(name, ".-_"), [](const std::string& part) {
    return EqualsAny(part, {"example", "examples", "sample", "template", "tmpl", "tpl", "dist",
                            "default", "defaults", "schema", "j2"});
  });
}

// Most files of a checkout end here. So does source code such as .env.d.ts.
bool HasSourceExtension(std::string_view path) {
  return EqualsAny(path.substr(path.rfind('.') + 1),
                   {"ts", "js", "py", "md", "tsx", "jsx", "mjs",  "cjs", "mts",  "map", "rb",
                    "go", "rs", "c",  "h",  "cpp", "o",   "java", "css", "html", "png", "svg"});
}

bool IsDotenvName(std::string_view name) {
  return EndsWithAny(name, {".env", ".env.local"}) || EqualsAny(name, {".flaskenv", ".secrets"}) ||
         StartsWithAny(name, {".env.", ".env-", ".env_", ".env~", ".envrc", ".dev.vars"});
}

bool IsToolConfigName(std::string_view directory, std::string_view name) {
  if (EqualsAny(name, {".npmrc",
                       ".yarnrc",
                       ".yarnrc.yml",
                       "bunfig.toml",
                       ".pypirc",
                       "pip.conf",
                       ".gemrc",
                       ".my.cnf",
                       ".s3cfg",
                       ".boto",
                       ".dockercfg",
                       ".terraformrc",
                       ".sentryclirc",
                       ".curlrc",
                       ".wgetrc",
                       ".gitconfig",
                       "kubeconfig",
                       "nuget.config",
                       "gradle.properties",
                       "local.properties",
                       "settings.xml",
                       "rclone.conf",
                       "credentials",
                       ".credentials"})) {
    return true;
  }
  if (EndsWithAny(name, {".tfvars", ".tfvars.json", ".tfstate", ".kubeconfig"})) return true;
  if (EqualsAny(directory, {".docker", ".kube", ".bundle", ".aws"}) && name.starts_with("config"))
    return true;
  if (!EndsWithAny(name, {".json", ".yaml", ".yml", ".toml", ".ini"})) return false;
  // Elsewhere auth.json is more often a page's translations.
  return (name == "auth.json" && directory.starts_with('.')) ||
         (name == "hosts.yml" && directory == "gh") ||
         StartsWithAny(name, {"credentials.", ".credentials.", "secrets.", ".secrets.",
                              "client_secret", "application_default_credentials"});
}

bool IsPrivateKeyName(std::string_view name) {
  if (EndsWithAny(name, {".pem", ".key", ".p8", ".ppk", ".asc", "_key", "-key", "_rsa", "_ed25519",
                         "_ecdsa", "key.json"})) {
    return true;
  }
  if (StartsWithAny(name, {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"})) return true;
  return name.ends_with(".json") &&
         (name.find("account") != name.npos || name.find("adminsdk") != name.npos);
}

CredentialFormat ClassifyByPath(std::string_view path) {
  if (HasSourceExtension(path)) return CredentialFormat::kNone;
  const std::size_t slash = path.rfind('/');
  const std::string name = LowerCase(path.substr(slash + 1));
  std::string_view directory = slash == path.npos ? "" : path.substr(0, slash);
  directory.remove_prefix(directory.rfind('/') + 1);
  const auto unless_template = [&](CredentialFormat format) {
    return IsTemplateName(name) ? CredentialFormat::kNone : format;
  };
  if (IsDotenvName(name)) return unless_template(CredentialFormat::kVariables);
  if (EqualsAny(name, {".netrc", "_netrc", ".authinfo", ".pgpass", "pgpass.conf", ".htpasswd",
                       ".git-credentials"})) {
    return CredentialFormat::kPasswords;
  }
  if (EqualsAny(name, {".vault-token", ".vault_pass", ".vault-pass", "master.key"}))
    return CredentialFormat::kToken;
  if (EndsWithAny(name, {".p12", ".pfx", ".jks", ".keystore"}) && name.find("trust") == name.npos)
    return CredentialFormat::kKeyStore;
  if (IsToolConfigName(directory, name)) {
    return name.starts_with("application_") ? CredentialFormat::kToolConfig
                                            : unless_template(CredentialFormat::kToolConfig);
  }
  if (IsPrivateKeyName(name) || directory == ".ssh") return CredentialFormat::kPrivateKey;
  if (EndsWithAny(name, {"mcp.json", "settings.local.json"})) return CredentialFormat::kAgentConfig;
  return CredentialFormat::kNone;
}

// Empty if it is unreadable, too large or no regular file.
std::string ReadCredentialText(const std::filesystem::path& path) try {
  return ReadTextFile(path, kMaxCredentialFileBytes);
} catch (const InputError&) {
  return "";
}

std::vector<std::string> ExtractPrivateKeys(const std::string& text) {
  static const Pattern kKey(
      R"((?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END |$)|Private-Lines: \d+(.*?)(?:Private-MAC|$))");
  static const Pattern kBase64Line(R"((?:\\n)?([A-Za-z0-9+/=]{12,}))");
  std::vector<std::string> lines;
  for (const Match& key : kKey.find_all(text)) {
    for (const Match& line : kBase64Line.find_all(key.groups[key.has(1) ? 1 : 2]))
      lines.push_back(line.value());
  }
  return lines;
}

void InspectGitConfig(const std::filesystem::path& path, std::vector<CredentialFile>& files) {
  // Git reads these extensions from the repository's own file only, and fails without them.
  static const Pattern kRequiredExtension(R"((?im)^\s*(?:objectformat|refstorage)\s*=)");
  const std::string text = ReadCredentialText(path);
  SanitizedConfig config = SanitizeGitConfig(text);
  if (config.text == text) return;
  files.push_back({path, std::move(config.secrets), !kRequiredExtension.find(text).has_value(),
                   std::move(config.text)});
}

// A submodule's name may contain slashes, so its git directory is at any depth.
void InspectGitDirectoriesBelow(const std::filesystem::path& directory,
                                std::vector<CredentialFile>& files) {
  for (const std::filesystem::directory_entry& entry : Entries(directory)) {
    std::error_code error;
    if (entry.is_symlink(error) || !entry.is_directory(error)) continue;
    if (std::filesystem::exists(entry.path() / "HEAD", error)) {
      std::ranges::move(InspectGitDirectory(entry), std::back_inserter(files));
    } else {
      InspectGitDirectoriesBelow(entry, files);
    }
  }
}

}  // namespace

bool HasCredentialFileName(std::string_view path) {
  return ClassifyByPath(path) != CredentialFormat::kNone;
}

std::vector<std::string> ExtractFileSecrets(std::string_view path, const std::string& text) {
  switch (ClassifyByPath(path)) {
    case CredentialFormat::kNone:
    case CredentialFormat::kKeyStore:
      return {};
    case CredentialFormat::kToken:
      return SplitList(text, "\r\n");
    case CredentialFormat::kPrivateKey:
      return ExtractPrivateKeys(text);
    case CredentialFormat::kVariables:
      return ExtractConfigSecrets(text, RandomValues::kAreSecrets);
    default:
      return ExtractConfigSecrets(text, RandomValues::kAreSettings);
  }
}

std::optional<CredentialFile> InspectCredentialFile(const std::filesystem::path& path) {
  const CredentialFormat format = ClassifyByPath(path.native());
  if (format == CredentialFormat::kNone) return std::nullopt;
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  // A Python environment is often a directory named .env.
  if (error || std::filesystem::is_directory(target, error) ||
      std::filesystem::is_character_file(target, error)) {
    return std::nullopt;
  }
  if (target.filename() != path.filename() && IsTemplateName(target.filename().native()))
    return std::nullopt;
  CredentialFile file{path, ExtractFileSecrets(path.native(), ReadCredentialText(target)),
                      format != CredentialFormat::kAgentConfig};
  const bool depends_on_content = format == CredentialFormat::kPrivateKey ||
                                  format == CredentialFormat::kToolConfig ||
                                  format == CredentialFormat::kAgentConfig;
  if (depends_on_content && file.secrets.empty()) return std::nullopt;
  return file;
}

std::vector<CredentialFile> InspectGitDirectory(const std::filesystem::path& git_directory) {
  std::vector<CredentialFile> files;
  for (const char* name : {"config", "config.worktree"})
    InspectGitConfig(git_directory / name, files);
  for (const char* name : {"modules", "worktrees"})
    InspectGitDirectoriesBelow(git_directory / name, files);
  return files;
}

}  // namespace qa
