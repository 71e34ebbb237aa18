#include "qa/mock/redactor.h"

#include <string>
#include <string_view>
#include <utility>

#include <gtest/gtest.h>

#include "support/caller_variable.h"

namespace qa::mock {
namespace {

TEST(Redactor, KnowsSecretNamesInAnyCase) {
  for (const char* name : {"GH_TOKEN",        "x-api-key",      "Authorization",
                           "Set-Cookie",      "db_password",    "AWS_SECRET_ACCESS_KEY",
                           "CREDENTIALS",     "OPENAI_KEY",     "SSH_PRIVATE_KEY",
                           "GH_PAT",          "DB_PASS",        "apikey",
                           "PGPASSWORD",      "MYSQL_PWD",      "npm_config__authToken",
                           "clientSecret",    "API_KEY2",       "GH_TOKEN_FOR_CI",
                           "SSHPASS",         "GPG_PASSPHRASE", "NPM_AUTH",
                           "SECRET_KEY_BASE", "MYAPIKEY",       "SECRETACCESSKEY",
                           "SECRET_URL"}) {
    EXPECT_TRUE(IsSecretName(name)) << name;
  }
  for (const char* name : {"",
                           "PATH",
                           "KEYMAP",
                           "AUTHOR",
                           "PWD",
                           "OLDPWD",
                           "KEYBOARD",
                           "BYPASS",
                           "SSH_AUTH_SOCK",
                           "GIT_AUTHOR_NAME",
                           "XAUTHORITY",
                           "GIT_ASKPASS",
                           "MONKEY",
                           "TOKENIZERS_PARALLELISM",
                           "PASSWORD_STORE_DIR",
                           "TOKEN_FILE",
                           "GIT_CONFIG_KEY_0",
                           "Idempotency-Key",
                           "SSH_PUBLIC_KEY",
                           "AUTH_URL",
                           "PASS_THROUGH"})
    EXPECT_FALSE(IsSecretName(name)) << name;
}

TEST(Redactor, StartsWithTheCallersSecretsButNotShortOnes) {
  const test::CallerVariable secret("MY_TOKEN", "hunter=22");
  const test::CallerVariable flag("USE_TOKEN", "true");
  const test::CallerVariable plain("MY_COLOUR", "crimson");
  EXPECT_EQ(Redactor().text("hunter=22hunter=22 true crimson"),
            "[redacted][redacted] true crimson");
}

std::string MaskedWith(std::string_view name, std::string_view value, std::string text) {
  Redactor redactor;
  redactor.add_variable(name, value);
  return redactor.text(std::move(text));
}

TEST(Redactor, TakesNoSettingForASecret) {
  for (const auto& [name, value] : {std::pair{"MAX_OUTPUT_TOKENS", "100000"},
                                    {"TOKENIZERS_PARALLELISM", "false"},
                                    {"TOKEN_BUDGET", "1_000_000"},
                                    {"MAX_TOKEN", "100000"},
                                    {"MAX_THINKING_TOKENS", "unlimited"},
                                    {"TOKEN_REFRESH", "360000"},
                                    {"PASSWORD_MAX_AGE", "864000"},
                                    {"USE_AUTH", "Disabled"},
                                    {"APPLICATION_CREDENTIALS", "/dev/null"},
                                    {"API_KEY", ""},
                                    {"LS_COLORS", "di=01;34:*.key=00:*.pem=00"},
                                    {"REMOTE", "ssh://builder@host.example/a?page=100000"}}) {
    EXPECT_FALSE(HoldsSecret(name, value)) << name;
    EXPECT_EQ(MaskedWith(name, value, value), value) << name;
  }
}

TEST(Redactor, MasksASecretThatIsANumber) {
  for (const char* name : {"DB_PASSWORD", "DB_PASS_STAGING", "API_TOKEN"}) {
    EXPECT_TRUE(HoldsSecret(name, "1")) << name;
    EXPECT_EQ(MaskedWith(name, "492817", "is 492817"), "is [redacted]") << name;
  }
}

TEST(Redactor, LearnsTheCredentialsInsideAnyVariable) {
  for (const char* value :
       {"postgres://me:p%40ss'word@db.example/app", "postgres://me:p@ss'word@db.example:5432/app",
        "https://a.example https://b.example/?v=1&api_key=p%40ss%27word#top",
        "Server=db.example;Password=p@ss'word;Pooling=true"}) {
    EXPECT_TRUE(HoldsSecret("DATABASE_URL", value)) << value;
    EXPECT_EQ(MaskedWith("DATABASE_URL", value, "me p@ss'word db.example"),
              "me [redacted] db.example")
        << value;
  }
  EXPECT_EQ(MaskedWith("REMOTE", "https://a1b2c3d4e5f6g7h8i9@git.example", "a1b2c3d4e5f6g7h8i9"),
            "[redacted]");
  EXPECT_EQ(MaskedWith("REMOTE", "https://builder@git.example", "builder"), "builder");
  EXPECT_TRUE(HoldsSecret("QA_LIVE_URL", "https://host.example/v1?key=k"));
}

TEST(Redactor, MasksTheCredentialsOfAnyUrl) {
  const Redactor redactor;
  for (const auto& [text, masked] :
       {std::pair{"U='https://me:pw@host/v1?key=k' x",
                  "U='https://[redacted]@host/v1?key=[redacted]' x"},
        {R"({"a":"redis://:p/w@host","b":"c@d"})", R"({"a":"redis://[redacted]@host","b":"c@d"})"},
        {"http://a/?to=ws://t0ken@b&sig=x#access_token=y",
         "http://a/?to=ws://[redacted]@b&sig=[redacted]#access_token=[redacted]"},
        {"http://a/?token=http://me:pw@b/c&d=e", "http://a/?token=[redacted]&d=e"}}) {
    EXPECT_EQ(redactor.text(text), masked);
    EXPECT_EQ(redactor.text(masked), masked);
  }
  for (const char* text : {"http://host:80/@scope/a@1?max_tokens=100000&key=", "ssh://git@host/a",
                           "http://[::1]/a@b", "file:///a:b@c", "http://a\nme@b", "://"}) {
    EXPECT_EQ(redactor.text(text), text);
  }
}

TEST(Redactor, LeavesNoPartOfALongerSecret) {
  Redactor redactor;
  redactor.add_secret("abcdef");
  redactor.add_secret("abcdef-and-more");
  EXPECT_EQ(redactor.text("abcdef-and-more abcdef"), "[redacted] [redacted]");
}

TEST(Redactor, MasksTheJsonEscapedForm) {
  Redactor redactor;
  redactor.add_secret("pa\"ss\\word");
  EXPECT_EQ(redactor.text(Dump("pa\"ss\\word")), "\"[redacted]\"");
}

TEST(Redactor, MasksEachLineOfASecretWithoutItsPadding) {
  Redactor redactor;
  redactor.add_secret("first-line\r\nsecond-line\n");
  redactor.add_secret(" pasted-key ");
  EXPECT_EQ(redactor.text("second-line,first-line,pasted-key"), "[redacted],[redacted],[redacted]");
}

TEST(Redactor, MasksKeysStringsAndSecretHeadersAtAnyDepth) {
  Redactor redactor;
  redactor.add_variable("API_KEY", "sk-12345");
  EXPECT_EQ(redactor.json(Json::parse(R"([{"sk-12345": ["use sk-12345", 7], "token": "a word",
      "headers": {"Cookie": "a", "apikey": "d", "Host": "b"}, "environment": {"MY_SECRET": "c"}}])")),
            Json::parse(R"([{"[redacted]": ["use [redacted]", 7], "token": "a word",
      "headers": {"Cookie": "[redacted]", "apikey": "[redacted]", "Host": "b"},
      "environment": {"MY_SECRET": "[redacted]"}}])"));
}

}  // namespace
}  // namespace qa::mock
