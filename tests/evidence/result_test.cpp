#include "evidence/result.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "support/message_of.h"
#include "support/scratch.h"

namespace qa {
namespace {

using testing::HasSubstr;

class ResultTest : public testing::Test, public test::Scratch {
 protected:
  // The least that a record holds, with a merge patch.
  Result read_with(const char* patch) const {
    Json json = {{"name", "A.B"}, {"lane", "task"}, {"outcome", "PASS"}};
    json.merge_patch(Json::parse(patch));
    return ReadResult(write("result.json", Dump(json)));
  }
};

TEST_F(ResultTest, EveryMemberSurvivesARoundTrip) {
  const Json json = Json::parse(R"({"schema": 1, "name": "A.B/pi", "lane": "task",
    "location": "a.cpp:1", "tags": ["slow"], "finished": false, "outcome": "FAIL", "reason": "why",
    "findings": [{"outcome": "UNTESTED", "layer": "harness", "cause": "broke"},
                 {"outcome": "UNTESTED", "layer": "scenario", "cause": "slipped"}],
    "missing_targets": [{"target": "a", "reason": "b"}],
    "not_applicable": [{"target": "c", "reason": "d"}],
    "known": true, "known_reason": "bug", "obstacle": "candidate-broken", "run": "r", "attempt": 3,
    "started_at": "2026-12-25T17:00:00Z", "duration_ms": 5000000000,
    "target": {"name": "pi", "binary": "/pi", "version": "1", "sha256": "ab"},
    "witnesses": [{"name": "w", "observed": [0], "held": true, "expected": "e", "location": "l"}],
    "observations": [{"name": "o", "observed": false}], "isolation": {"tier": "reaper"},
    "cleanup": {"survivors": [1]}, "sections": {"a": {}}, "rerun": "again"})");
  EXPECT_EQ(ToJson(ReadResult(write("result.json", Dump(json)))), json);
}

TEST_F(ResultTest, AbsentMembersHaveDefaultsAndUnknownOnesAreIgnored) {
  const Result result = read_with(R"({"added_later": 1, "target": {"name": "pi"}})");
  EXPECT_TRUE(result.finished);
  EXPECT_EQ(result.attempt, 1);
  EXPECT_EQ(result.target.name, "pi");
}

TEST_F(ResultTest, AnUnknownLayerIsNotTheProduct) {
  const char* patch = R"({"findings": [{"outcome": "UNTESTED", "layer": "new", "cause": "c"}]})";
  EXPECT_EQ(read_with(patch).findings.at(0).layer, Layer::kHarness);
}

TEST_F(ResultTest, ANewerSchemaIsRefusedWhateverElseChanged) {
  for (const char* patch : {R"({"schema": 2, "name": null})", R"({"schema": 4294967297})"}) {
    EXPECT_THAT(test::MessageOf<NewerSchemaError>([&] { read_with(patch); }),
                HasSubstr("is newer than this QA Lanes reads (1)"));
  }
}

TEST_F(ResultTest, DamageNamesTheFile) {
  for (const char* patch :
       {R"({"name": null})", R"({"outcome": "pass"})", R"({"obstacle": "moat"})", R"({"known": 1})",
        R"({"schema": "1"})", R"({"witnesses": {}})", R"({"findings": [{}]})", "[]"}) {
    EXPECT_THAT(test::MessageOf<InputError>([&] { read_with(patch); }), HasSubstr("/result.json: "))
        << patch;
  }
}

TEST_F(ResultTest, ReplacingAFileLeavesNoDraftEvenIfItFails) {
  ReplaceFile(write("folder/file", "old"), "new");
  EXPECT_EQ(read("folder/file"), "new");
  EXPECT_THAT(test::MessageOf<HarnessError>([&] { ReplaceFile(path() / "folder", "new"); }),
              HasSubstr("/folder: Is a directory"));
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(path()), {}), 2);
}

}  // namespace
}  // namespace qa
