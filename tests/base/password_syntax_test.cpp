#include "base/password_syntax.h"

#include <gmock/gmock.h>

#include "qa/mock/redactor.h"

namespace qa {
namespace {

TEST(PasswordSyntax, MasksAPasswordOfAnyLengthAtItsPosition) {
  for (const std::string form : {"mysql -u root -p@@ app",
                                 "mysqldump -e 'select 1;' -p'@@' app",
                                 "tool --password @@ --verbose",
                                 "tool --db-password=\"@@\"",
                                 "keytool -storepass @@",
                                 "curl -s -u me:@@ https://example",
                                 "curl --user 'me:@@' https://example",
                                 "curl -sSu me:@@ x",
                                 "sshpass -p @@ ssh -p 22 host",
                                 "docker login -u me -p @@ registry",
                                 "echo @@ | docker login --password-stdin",
                                 "echo '@@' | sudo -S true",
                                 "redis-cli -h host -a @@ ping",
                                 "sqlcmd -U sa -P @@",
                                 "ldapsearch -x -w @@",
                                 "openssl rsa -passin pass:@@",
                                 "htpasswd -bc file me @@",
                                 "PGPASSWORD=@@ psql",
                                 "git config --global github.token @@",
                                 "npm config set //registry.example/:_authToken @@",
                                 "aws configure set aws_secret_access_key @@ --profile a",
                                 "gh secret set NAME --body @@",
                                 "machine example login me password @@",
                                 "printf 'machine example\\nlogin me\\npassword @@\\n' > .netrc",
                                 "     3\t  password @@\n",
                                 "echo 'db:5432:*:me:@@' > .pgpass",
                                 "CREATE USER me IDENTIFIED BY '@@';",
                                 "<password>@@</password>",
                                 "<add key=\"ClearTextPassword\" value=\"@@\" />",
                                 "define('DB_PASSWORD', '@@');",
                                 "['password' => '@@']"}) {
    const auto fill_form = [&](std::string_view value) {
      return std::string(form).replace(form.find("@@"), 2, value);
    };
    for (const char* password : {"pw1", "hunter2!Hunter2"})
      EXPECT_EQ(MaskPasswords(fill_form(password)), fill_form(mock::Redactor::kMask));
  }
}

TEST(PasswordSyntax, LeavesOtherArgumentsAlone) {
  for (const char* text :
       {"mkdir -p build", "mysql -u root -p app", "mysql --port=3306 -P3306", "ssh -p 2222 host",
        "docker run --name mysql -p3306:3306 image", "mysql app; mkdir -pv out",
        "tool --password \"$PASSWORD\"", "psql --no-password app", "tool --password --verbose",
        "git config user.name Someone", "npm config set registry https://example",
        "docker run -u 1000:1000 image", "<key>CFBundleName</key>", "main.c:1200:5:error:text",
        "the default password is printed", "  password: string\n", "git log --pretty=oneline"})
    EXPECT_EQ(MaskPasswords(text), text);
}

}  // namespace
}  // namespace qa
