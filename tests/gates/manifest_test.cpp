#include "fixture.h"

namespace qa::test {
namespace {

using namespace testing;

class ManifestGateTest : public GateTest {
 protected:
  void SetUp() override {
    scratch_.write("package/dist/index.js", "abc");
    scratch_.write("package/skills/café/SKILL.md", "name: review");
    shell("ln -s dist/index.js package/main.js");
  }
};

TEST_F(ManifestGateTest, AnUnchangedArtifactIsClean) {
  EXPECT_EQ(gate("manifest package --write m.json --require ./dist/index.js").exit_code, 0);
  EXPECT_EQ(Json::parse(scratch_.read("m.json")).at("files").at("dist/index.js"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const GateRun run = gate("manifest package/ --check m.json");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_EQ(run.receipt.at("details").at("files"), 3);
}

TEST_F(ManifestGateTest, NamesWhatIsMissingDriftedAndUnexpected) {
  gate("manifest package --write m.json");
  shell("cd package; echo x >>dist/index.js; rm -r skills; touch .env; ln -sf .env main.js");
  const GateRun run = gate("manifest package --check m.json");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("drifted dist/index.js", "drifted main.js",
                                          "missing skills/café/SKILL.md", "unexpected .env"));
}

TEST_F(ManifestGateTest, ATarballEqualsItsUnpackedFolder) {
  shell("tar --format=pax -czf p.tgz package; tar -C package -cf flat.tar .");
  gate("manifest p.tgz --write m.json");
  EXPECT_EQ(gate("manifest package --check m.json").exit_code, 0);
  EXPECT_EQ(gate("manifest flat.tar --check m.json").exit_code, 0);
}

TEST_F(ManifestGateTest, AnUnmetRequirementWritesNothing) {
  const GateRun run =
      gate("manifest package --write m.json --require LICENSE --require-string dist/index.js=a=b");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.findings(), ElementsAre("missing-string dist/index.js", "missing LICENSE"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "m.json"));
}

TEST_F(ManifestGateTest, TheManifestKeepsItsRequirements) {
  gate("manifest package --write m.json --require-string dist/index.js=bc");
  scratch_.write("package/dist/index.js", "ab");
  EXPECT_THAT(gate("manifest package --check m.json").findings(),
              Contains("missing-string dist/index.js"));
}

TEST_F(ManifestGateTest, AManifestInsideItsArtifactAndOddNamesStayClean) {
  scratch_.write("package/latin-\xE9", "x");
  for (const char* mode : {"write", "write", "check"}) {
    EXPECT_EQ(gate(std::string("manifest package --") + mode + " package/m.json").exit_code, 0);
  }
}

TEST_F(ManifestGateTest, IsALibraryCallToo) {
  const ManifestGate gate{scratch_ / "package/dist/index.js", scratch_ / "m.json"};
  EXPECT_TRUE(WriteManifest(gate).clean());
  scratch_.write("package/dist/index.js", "other");
  EXPECT_THAT(CheckManifest(gate).findings, ElementsAre(Field(&GateFinding::kind, "drifted")));
}

TEST_F(ManifestGateTest, UnreadableInputIsAnError) {
  shell("mkdir empty; tar -czf p.tgz package; head -c 100 p.tgz >cut.tgz; truncate -s 2G huge");
  scratch_.write("newer.json", R"({"schema": 2})");
  scratch_.write("other.json", R"({"files": ["dist"]})");
  expect_error("manifest package", "either --write");
  expect_error("manifest nowhere --write m.json", "nowhere: cannot read it");
  expect_error("manifest empty --write m.json", "holds no file", 3);
  expect_error("manifest cut.tgz --write m.json", "cannot read the archive");
  expect_error("manifest huge --write m.json", "over 1 GiB");
  expect_error("manifest p.tgz --write p.tgz", "would replace the artifact");
  expect_error("manifest package --check absent.json", "absent.json");
  expect_error("manifest package --check newer.json", "a newer QA Lanes");
  expect_error("manifest package --check other.json", "no manifest");
}

}  // namespace
}  // namespace qa::test
