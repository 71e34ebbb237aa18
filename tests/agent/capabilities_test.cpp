#include "target/description.h"
#include "target/vocabulary.h"
#include "targets_fixture.h"

namespace qa::test {
namespace {

using namespace testing;

TEST(TheVocabulary, BuildsOnItsOwnNamesAndHasNoTwoThatLookAlike) {
  for (const Capability& capability : Vocabulary()) {
    for (const std::string& base : capability.builds_on)
      EXPECT_NE(FindCapability(base), nullptr) << base;
    EXPECT_THAT(VocabularyNames(), Contains(capability.name).Times(1));
    EXPECT_THAT(capability.meaning, EndsWith("."));
  }
}

TEST_F(Targets, TheDefaultOnesHaveOrLackEachCapability) {
  for (const char* name : {"codex", "pi"}) {
    const Target target = catalog().load(name);
    for (const std::string& capability : VocabularyNames())
      EXPECT_NE(target.has(capability), !target.why_lacking(capability).empty())
          << name << " " << capability;
  }
}

TEST_F(Targets, ANearMissOfACapabilityIsRefusedAndATeamsOwnNameIsNot) {
  for (const char* part : {R"("capabilities": {"Shell": {}})", R"("lacks": {"shel": "no"})",
                           R"("capabilities": {"mine": {"includes": ["shelll"]}})"}) {
    EXPECT_THAT(refusal(std::string(R"({"extends": "pi", )") + part + "}"),
                EndsWith("did you mean \"shell\"?"));
  }
  EXPECT_TRUE(load(R"({"extends": "pi", "capabilities": {"telepathy": {}}})").has("telepathy"));
}

TEST_F(Targets, ANeedMustBeInTheVocabularyOrInSomeTarget) {
  load(R"({"extends": "pi", "capabilities": {"telepathy": {}}})");
  for (const char* name : {"daemon", "telepathy"})
    EXPECT_NO_THROW(catalog().check_capability(name));
  const auto message = [&](const char* name) {
    return MessageOf<InputError>([&] { catalog().check_capability(name); });
  };
  EXPECT_THAT(message("shel"), HasSubstr("did you mean \"shell\"?"));
  EXPECT_THAT(message("telepaty"), HasSubstr("did you mean \"telepathy\"?"));
  EXPECT_THAT(message("juggling"), HasSubstr("no target declares it"));
}

TEST_F(Targets, ACapabilityMustSupplyWhatTheVocabularySays) {
  const std::string cli =
      R"({"driver": "command", "binary": "x", "commands": {"run": ["x"], "resume": ["x"]},
                              "transcripts": "${home}", "capabilities": )";
  EXPECT_THAT(refusal(cli + R"({"shell": {}}})"),
              HasSubstr("at /capabilities/shell: this capability needs tools/shell (command)"));
  EXPECT_THAT(refusal(cli + R"({"resume": {}}})"),
              HasSubstr("a driver that can continue a session"));
  EXPECT_THAT(refusal(cli + R"({"transcripts": {}}})"),
              HasSubstr("a driver that can read transcripts"));
  EXPECT_THAT(refusal(cli + R"({"threads": {"commands": {"serve_stdio": []}}}})"),
              HasSubstr("a driver that can hold conversations"));
}

TEST_F(Targets, WhatIsLackedCoversWhatBuildsOnItAndAnyOtherGapHasNoReason) {
  const Target cli = load(R"({"driver": "command", "binary": "x", "commands": {"run": ["x"]},
                              "lacks": {"threads": "It has no protocol."}})");
  for (const char* name : {"threads", "steer", "handoff"})
    EXPECT_EQ(cli.why_lacking(name), "It has no protocol.");
  EXPECT_FALSE(cli.has("shell"));
  EXPECT_EQ(cli.why_lacking("shell"), "");
}

TEST_F(Targets, NullLacksACapabilityUntilALaterFileDeclaresItAgain) {
  const Target fork =
      load(R"({"extends": "codex", "capabilities": {"team": null, "steer": null}})", "base");
  for (const char* name : {"team", "member_wake", "ask_lead", "steer"}) {
    EXPECT_FALSE(fork.has(name)) << name;
    EXPECT_THAT(fork.why_lacking(name), HasSubstr("base removes")) << name;
  }
  EXPECT_TRUE(load(R"({"extends": "base", "capabilities": {"steer": {}}})").has("steer"));
  EXPECT_THAT(
      refusal(R"({"extends": "pi", "capabilities": {"fork": {}}, "lacks": {"fork": "no"}})"),
      HasSubstr("is both in"));
}

TEST_F(Targets, SomeCapabilitiesFollowFromTheDriverOrFromAnAction) {
  EXPECT_TRUE(catalog().load("pi").with({"steer"}).spec().commands.contains("serve_stdio"));
  const Target fork =
      load(R"({"extends": "codex", "capabilities": {"team": {"tools": {"wake_member": null}}}})");
  EXPECT_TRUE(fork.has("member_mail"));
  EXPECT_FALSE(fork.has("member_wake"));
}

TEST_F(Targets, ABaseMayBeIncompleteAndAbstract) {
  folder.write("base/target.json",
               R"({"abstract": true, "driver": "command", "commands": {"run": ["x"]}})");
  EXPECT_EQ(load(R"({"extends": "base", "binary": "true"})").missing(), "");
  EXPECT_THAT(catalog().names(), AllOf(Contains("mine"), Not(Contains("base"))));
  EXPECT_THAT(MessageOf<InputError>([&] { catalog().load("base"); }),
              HasSubstr("is an abstract base"));
}

TEST_F(Targets, OwnPinsNeverRunTheBinaryOfTheBase) {
  folder.write("mine/package.json",
               R"({"dependencies": {"@earendil-works/pi-coding-agent": "1.11.0"}})");
  EXPECT_THAT(load(R"({"extends": "pi"})").missing(),
              AllOf(HasSubstr("has no binary"),
                    EndsWith("qa-install-agents " + (folder / "mine").string())));
  std::filesystem::copy(SourceDir() / "targets/pi/package-lock.json", folder / "mine");
  EXPECT_THAT(refusal(R"({"extends": "pi"})"),
              HasSubstr("made for other versions than package.json"));
}

}  // namespace
}  // namespace qa::test
