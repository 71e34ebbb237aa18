#include "release/registry_settings.h"

#include <gmock/gmock.h>

#include "release/npm_sandbox.h"
#include "support/caller_variable.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

using namespace testing;

TEST(RegistrySettings, TheAnonymousOnesKeepTheWayAndLoseEveryLogin) {
  const test::Scratch scratch;
  scratch.write("etc/npmrc", "_auth=ZGVjb3k6ZGVjb3k=\nstrict-ssl\n");
  const test::CallerVariable user(
      "npm_config_userconfig",
      scratch
          .write("npmrc",
                 "\xEF\xBB\xBF@auth:registry = https://me:decoy-one@registry.example/ # ours\r\n"
                 "; //registry.example/:_authToken=decoy-old\n"
                 "//registry.example/:_authToken=\"${DECOY}\"\n"
                 "//registry.example/:username=me\n_password=123456\nkey=\"decoy\"\n")
          .c_str());
  const test::CallerVariable token("DECOY", "decoy-two");
  const test::CallerVariable proxy("HTTPS_PROXY", "me:decoy-three@proxy.example:3128");
  mock::Redactor redactor;

  const RegistrySettings settings = CallersRegistrySettings(scratch.path() / "bin/node", redactor);

  EXPECT_TRUE(settings.has_credentials());
  EXPECT_EQ(settings.anonymous.npmrc,
            "strict-ssl=true\n@auth:registry=https://registry.example/\n");
  EXPECT_EQ(settings.anonymous.variables.at("HTTPS_PROXY"), "proxy.example:3128");
  EXPECT_THAT(settings.whole.npmrc, AllOf(HasSubstr("_authToken=\"decoy-two\"\n"),
                                          HasSubstr("_auth=ZGVjb3k6ZGVjb3k=\n")));
  EXPECT_EQ(redactor.text("decoy-one decoy-two ZGVjb3k6ZGVjb3k="),
            "[redacted] [redacted] [redacted]");
}

TEST(RegistrySettings, AnNpmThatCannotWithholdScriptsIsGivenNoCredentials) {
  for (const char* version : {"9.9.4", "10.8.2", ""}) {
    EXPECT_THAT(test::MessageOf<HarnessError>([&] { RequireNpmThatWithholdsScripts(version); }),
                HasSubstr("npm 10.9.2 or later"));
  }
  for (const char* version : {"10.9.2", "10.10.0", "11.0.0"})
    EXPECT_NO_THROW(RequireNpmThatWithholdsScripts(version));
}

}  // namespace
}  // namespace qa
