#include "base/credential_files.h"

#include <sys/stat.h>

#include <gmock/gmock.h>

#include "base/config_secrets.h"
#include "qa/mock/redactor.h"
#include "support/scratch.h"

namespace qa {
namespace {

constexpr const char* kPrivateKeyText =
    "-----BEGIN PRIVATE KEY-----\nMIIEdecoyDecoyDecoy0123\n-----END PRIVATE KEY-----\n";

std::string MaskFileText(const std::string& name, const std::string& text) {
  mock::Redactor redactor;
  for (const std::string& secret : ExtractFileSecrets(name, text)) redactor.add_secret(secret);
  return redactor.text(text);
}

bool IsHiddenFile(const std::string& name, const std::string& text) {
  const test::Scratch scratch;
  const std::optional<CredentialFile> file = InspectCredentialFile(scratch.write(name, text));
  return file && file->must_hide;
}

TEST(CredentialFiles, DotenvVariantsAreHiddenAndTemplatesAreNot) {
  for (const char* name : {".env", ".env.local", ".env.production.local", "prod.env", ".envrc",
                           ".dev.vars", ".ENV", ".netrc", ".pgpass", ".git-credentials", "a.p12"})
    EXPECT_TRUE(IsHiddenFile(name, "PORT=3000\n")) << name;
  for (const char* name : {".env.example", ".env.sample", ".env.local.template", ".env.dist",
                           "example.env", "env.js", ".env.d.ts", "environment", "en/auth.json"})
    EXPECT_FALSE(IsHiddenFile(name, "API_KEY=decoy-value\n")) << name;
}

TEST(CredentialFiles, ContentDecidesForToolConfigurationsAndKeys) {
  EXPECT_TRUE(IsHiddenFile(".npmrc", "//registry.example/:_authToken=decoy-value\n"));
  EXPECT_FALSE(IsHiddenFile(".npmrc", "always-auth=true\n//r.example/:_authToken=${NPM_TOKEN}\n"));
  EXPECT_TRUE(IsHiddenFile(".pypirc", "[pypi]\npassword = decoy-value\n"));
  EXPECT_TRUE(IsHiddenFile(".docker/config.json", R"({"auths": {"r": {"auth": "ZGVjb3k6eA=="}}})"));
  for (const char* name : {"id_ed25519", "tls.pem", "deploy_key", "service-account.json"})
    EXPECT_TRUE(IsHiddenFile(name, kPrivateKeyText)) << name;
  EXPECT_FALSE(IsHiddenFile("tls.pem", "-----BEGIN CERTIFICATE-----\nMIIEdecoyDecoyDecoy0123\n"));
  EXPECT_FALSE(IsHiddenFile(".mcp.json", R"({"env": {"API_KEY": "decoy-value"}})"));
}

TEST(CredentialFiles, ADirectoryOrALinkToATemplateIsNoneAndAFifoIsNotOpened) {
  const test::Scratch scratch;
  scratch.write("venv/.env/pyvenv.cfg", "");
  EXPECT_FALSE(InspectCredentialFile(scratch / "venv/.env"));
  std::filesystem::create_symlink(scratch.write(".env.example", "A=1"), scratch / ".env");
  EXPECT_FALSE(InspectCredentialFile(scratch / ".env"));
  ASSERT_EQ(mkfifo((scratch / ".env.local").c_str(), 0600), 0);
  EXPECT_TRUE(InspectCredentialFile(scratch / ".env.local"));
}

TEST(CredentialFiles, SecretValuesAreMaskedInEverySpelling) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {".env", "API_KEY=decoy-value"},
           {".env", "\uFEFFexport API_KEY = 'decoy value' # comment\r\nPORT=1\r\n"},
           {".env", "# OLD_TOKEN=decoy-value\n"},
           {".env", "SECRET=\"first line\nsecond decoy line\"\n"},
           {".env", "DATABASE_URL=postgres://app:decoy-value@db/app\n"},
           {".env", "WEBHOOK=https://hooks.example/T1/a1decoy2b3c4d5e6f7g8h9\n"},
           {".env", "DB_PASSWORD=decoy\n"},
           {".npmrc", "//registry.example/:_authToken=decoy-value\n"},
           {".netrc", "machine example\n  login me\n  password decoy-value\n"},
           {".pgpass", "db:5432:app:me:decoy-value\n"},
           {".git-credentials", "https://me:decoy-value@example\n"},
           {"settings.xml", "<server><password>decoy-value</password></server>"},
           {".mcp.json", R"({"env": {"API_KEY": "decoy-value"}})"},
           {"id_rsa", kPrivateKeyText}}) {
    EXPECT_THAT(MaskFileText(name, text), testing::Not(testing::HasSubstr("decoy"))) << text;
  }
}

TEST(CredentialFiles, OrdinaryValuesAreNotMasked) {
  EXPECT_THAT(ExtractFileSecrets(".env",
                                 "PORT=3000\nNODE_ENV=production\nHOST=localhost\nDEBUG=true\n"
                                 "API_URL=https://api.example/v1\nMAX_TOKENS=100000\n"
                                 "JWT_EXPIRES_IN=15minutes\nAUTH_STRATEGY=session\n"
                                 "MODEL=model-3-5-large-20241022\nAPI_KEY=${OTHER_KEY}\nTOKEN=\n"),
              testing::IsEmpty());
}

TEST(CredentialFiles, AGitConfigLosesOnlyItsCredentials) {
  const std::string ordinary =
      "[core]\n\tbare = false\n[branch \"token\"]\n\tmerge = "
      "refs/heads/sk-a-very-long-branch-name\n"
      "[remote \"ssh\"]\n\turl = git@example:a/b\n";
  EXPECT_EQ(SanitizeGitConfig(ordinary).text, ordinary);
  const SanitizedConfig config = SanitizeGitConfig(
      ordinary +
      "[remote \"web\"]\n\turl = https://me:decoy-one@example/a\n"
      "[http \"https://example/\"]\n\textraheader = AUTHORIZATION: basic decoy-two\n"
      "[url \"https://x:decoy-three@example/\"]\n\tinsteadOf = e:\n[github] token = decoy-four\n");
  EXPECT_EQ(config.text,
            ordinary +
                "[remote \"web\"]\n\turl = https://example/a\n[http \"https://example/\"]\n"
                "[url \"https://example/\"]\n\tinsteadOf = e:\n[github]\n");
  EXPECT_THAT(config.secrets,
              testing::IsSupersetOf({"decoy-one", "decoy-two", "decoy-three", "decoy-four"}));
}

}  // namespace
}  // namespace qa
