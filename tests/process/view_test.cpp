// What a sandbox sees of the host. Every decoy lies in a fake home that the test makes.
#include <sys/socket.h>
#include <sys/un.h>

#include "base/files.h"
#include "process/fixture.h"

namespace qa::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

class Seeing : public Contained {
 protected:
  void SetUp() override {
    Contained::SetUp();
    if (IsSkipped()) return;
    home_.emplace("HOME", outside() / "home");
    for (const char* name : {".ssh/id_rsa", ".other/auth.json", "notes.txt"}) file(name, "decoy");
  }

  // These are relative to the fake home.
  std::string at(const std::string& name) const { return outside() / "home" / name; }
  std::string file(const std::string& name, const std::string& text = "") const {
    return outside().write("home/" + name, text);
  }
  std::string program(const std::string& name, const std::string& text) const {
    fs::permissions(file(name, text), fs::perms::owner_all);
    return at(name);
  }
  std::string binary(const std::string& name, const fs::path& original) const {
    return program(name, ReadFile(original));
  }
  // Every file of the fake home that the sandbox sees.
  std::string seen() {
    return output_of("cd " + at("") +
                     " 2>/dev/null && find . -type f -printf '%P\\n' | sort | xargs");
  }

 private:
  std::optional<CallerVariable> home_;
};
INSTANTIATE_TEST_SUITE_P(Tiers, Seeing, ValuesIn(Settings({Tier::kNamespaces})), SettingName);

TEST_P(Seeing, OnlyTheSystemAndTheSandbox) {
  EXPECT_EQ(seen(), "");
  EXPECT_EQ(
      output_of("ls -d /home /root /opt /srv /mnt /var/lib /etc/{shadow,ssh,ssl/private} 2>&-"),
      "");
  EXPECT_EQ(output_of("ls /dev /dev/pts | xargs"),
            "/dev: fd full null ptmx pts random shm stderr stdin stdout tty urandom zero /dev/pts: "
            "ptmx\n");
  EXPECT_THAT(output_of("ls /proc/1/root/"), HasSubstr("Permission denied"));
  EXPECT_EQ(output_of("echo a b | awk '{print $2}' >/dev/stdout"), "b\n");
  EXPECT_THAT(processes().run({.arguments = {"tty"}, .terminal = TerminalSize()}).out(),
              StartsWith("/dev/pts/0"));
}

TEST_P(Seeing, NoSocketOfTheHostUntilItIsShown) {
  const Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  file("tool/beside");
  at("tool/socket").copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  ASSERT_EQ(listen(listener.get(), 8), 0);
  processes().show_program(at("tool/socket"));
  EXPECT_FALSE(Descriptor(processes().connect_unix(at("tool/socket"))));
  processes().show(at("tool"));
  EXPECT_EQ(seen(), "tool/beside\n");
  EXPECT_FALSE(Descriptor(processes().connect_unix(at("tool/socket"))));
  processes().show(at("tool/socket"));
  EXPECT_TRUE(Descriptor(processes().connect_unix(at("tool/socket"))));
}

TEST_P(Seeing, WhatIsShownReachesARunningProcessWithoutItsProtectedParts) {
  file("data/.agent/auth", "decoy");
  containment.protected_folders = {at("data/.agent")};
  containment.programs = {program("data/.agent/tools/run", "#!/bin/sh")};
  Command command =
      script("echo ready; read; cat " + file("data/a b", "shown").insert(0, "'") + "'");
  command.input = Input::kPipe;
  Process& reader = start(command);
  processes().show(at("data"));
  reader.write("\n");
  reader.wait();
  EXPECT_EQ(reader.out(), "ready\nshown");
  EXPECT_EQ(seen(), "data/.agent/tools/run data/a b\n");
  EXPECT_THAT(output_of("ls -A /"), Not(HasSubstr(".")));
}

TEST_P(Seeing, TheSandboxStaysWritableInsideWhatIsShown) {
  const CallerVariable moved("QA_SANDBOX_DIR", at("work/sandboxes"));
  Sandbox inner;
  Processes there(inner, waiter(), containment);
  there.show(at("work"));
  EXPECT_EQ(there.run(script("echo x > made")).err(), "");
  EXPECT_EQ(inner.read("made"), "x\n");
}

TEST_P(Seeing, SandboxesMoveToTmpWhereVarTmpIsReadOnly) {
  EXPECT_THAT(start({{stand_in(), "own", containment.keeper, "/tmp/none-*", "touch made"}}).out(),
              StartsWith("/tmp/qa-sandbox."));
}

TEST_P(Seeing, RefusesToShowWhatIsMissingProtectedOrItsOwn) {
  containment.protected_folders = {at(".other")};
  const auto is_refused = [](const char* why) { return ThrowsMessage<InputError>(HasSubstr(why)); };
  EXPECT_THAT([&] { processes().show(at("misspelt")); }, is_refused("does not exist"));
  for (const std::string& path : std::vector<std::string>{at(".other"), "/", "/tmp"}) {
    EXPECT_THAT([&] { processes().show(path); }, is_refused("name what is needed in it"));
  }
}

TEST_P(Seeing, APluginComesWithItsPackageAndDependencies) {
  for (const char* name : {"repo/plugin/package.json", "repo/plugin/lib/a.js", "repo/unrelated",
                           "repo/node_modules/dep/i.js", "linked/i.js"}) {
    file(name);
  }
  fs::create_directory(at("repo/node_modules/@s"));
  fs::create_symlink(at("linked"), at("repo/node_modules/@s/linked"));
  processes().show_program(file("repo/plugin/src/index.ts"));
  EXPECT_EQ(seen(),
            "linked/i.js repo/node_modules/dep/i.js repo/plugin/lib/a.js "
            "repo/plugin/package.json repo/plugin/src/index.ts\n");
}

TEST_P(Seeing, AHomeOrAToolsOwnFolderIsNeverTakenForAPackage) {
  for (const char* name : {"package.json", ".git/config", ".cargo/credentials.toml"}) file(name);
  for (const std::string& path : {file("top.ts"), file("plugins/a.ts"), at(""), at(".ssh"),
                                  binary(".cargo/bin/agent", "/bin/true")}) {
    processes().show_program(path);
  }
  EXPECT_EQ(seen(), ".cargo/bin/agent plugins/a.ts top.ts\n");
}

TEST_P(Seeing, AWrapperComesWithItsInterpreterAndProgramsButNotTheDataThatItNames) {
  binary("shells/1/bin/my-shell", "/bin/bash");
  file("shells/1/lib/helper");
  fs::create_directory(at("on-path"));
  fs::create_symlink(at("shells/1/bin/my-shell"), at("on-path/my-shell"));
  sandbox().set("PATH", at("on-path") + ":" + sandbox().environment().at("PATH"));
  const std::string real = binary("my build/echo", "/bin/echo");
  program("relative/second", "#!/bin/sh\nexec '" + real + "' \"$@\"\n");
  const std::string wrapper =
      program("wrappers/first", "#!/usr/bin/env my-shell\nKEY=" + at(".ssh/id_rsa") +
                                    "\nexec \"$(dirname \"$0\")/../relative/second\" \"$@\"\n");
  const Process& process = processes().run({{wrapper, "works"}});
  EXPECT_EQ(process.out(), "works\n") << process.describe();
  EXPECT_EQ(
      seen(),
      "my build/echo relative/second shells/1/bin/my-shell shells/1/lib/helper wrappers/first\n");
}

TEST_P(Seeing, AnArgumentIsShownOnlyIfItIsAScript) {
  EXPECT_EQ(processes().run({{"sh", file("tools/hello.sh", "echo hello")}}).out(), "hello\n");
  EXPECT_THAT(processes().run({{"cat", at("notes.txt")}}).err(), HasSubstr("No such file"));
}

TEST_P(Seeing, WhereTheScenariosLinksLead) {
  sandbox().link("fixture", file("fixtures/a", "shown"));
  EXPECT_EQ(output_of("cat fixture"), "shown");
  EXPECT_EQ(output_of("ln -s " + at("notes.txt") + " own; cat own 2>&-"), "");
}

TEST_P(Seeing, TheCertificatesOfACommandOnTheHostsNetwork) {
  Command command = script("cat $SSL_CERT_FILE");
  command.environment = {{"SSL_CERT_FILE", file("ca.pem", "certificate")}};
  EXPECT_EQ(processes().run(command).out(), "");
  command.network = Network::kHost;
  EXPECT_EQ(processes().run(command).out(), "certificate");
}

TEST_P(Seeing, AHiddenPathIsNamedWithItsCure) {
  processes().show(file("data/shown"));
  output_of("cat " + at("data/shown") + " " + at("absent") +
            "; ls /usr/bin/env /tmp /dev/null $HOME");
  EXPECT_EQ(processes().explain_hidden("GET http://host/v1 in /"), "");
  EXPECT_THAT(processes().explain_hidden("open '" + file("a b") + "'"), HasSubstr(at("a b")));
  output_of("cat " + at("notes.txt"));
  processes().teardown();
  EXPECT_THAT(processes().explain_hidden(""),
              AllOf(HasSubstr(at("notes.txt") + ", which"), HasSubstr("\"visible\"")));
}

TEST_P(Seeing, AFurtherTargetIsProtectedInsideWhatWasShown) {
  file("work/.added/auth", "decoy");
  file("work/open");
  processes().show(at("work"));
  processes().contain({.protected_folders = {at("work/.added")},
                       .programs = {program("added/agent", "#!/bin/sh")}});
  EXPECT_EQ(seen(), "added/agent work/open\n");
}

class Reaping : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, Reaping, ValuesIn(Settings({Tier::kReaper})), SettingName);

TEST_P(Reaping, AFurtherTargetIsWatchedToo) {
  const std::string credentials = outside().write("auth", "real");
  const std::string entry = outside() / "daemon-1/socket";
  processes().contain(
      {.protected_files = {credentials}, .outside_paths = {outside() / "daemon-*"}});
  output_of("pwd > " + credentials + "; mkdir $(dirname " + entry + "); touch " + entry +
            "; ln -s " + entry);
  const Receipt receipt = processes().teardown();
  EXPECT_THAT(receipt.findings, ElementsAre(Field(&Finding::cause, HasSubstr(credentials))));
  EXPECT_THAT(receipt.removed, Contains(entry));
}

class Committing : public Contained {};
INSTANTIATE_TEST_SUITE_P(Tiers, Committing, ValuesIn(Settings(kAllTiers)), SettingName);

TEST_P(Committing, GitHasAnIdentityThatAnyOtherOverrides) {
  const std::string commit = "git commit -q --allow-empty -m x && git log -1 --format=%an";
  EXPECT_EQ(output_of("git init -q -b main && " + commit), "Sandbox\n");
  EXPECT_EQ(output_of("git config --global user.name Global && " + commit), "Global\n");
  EXPECT_EQ(output_of("git config user.name Local && " + commit), "Local\n");
}

}  // namespace
}  // namespace qa::test
