#include <gtest/gtest.h>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "report/stored_run.h"

namespace qa::report {
namespace {

Json ResultSchema() { return ReadJsonFile(test::SourceDir() / "schemas/result.schema.json"); }

// With each object closed to other members, a member that the schema forgot does not fit.
void Close(Json& schema) {
  if (!schema.is_structured()) return;
  for (Json& part : schema) Close(part);
  if (schema.contains("type") && schema.contains("properties") && !schema.contains("oneOf")) {
    schema["additionalProperties"] = false;
  }
}

bool Fits(const Json& result) {
  using Adapter = valijson::adapters::NlohmannJsonAdapter;
  Json document = ResultSchema();
  Close(document);
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(Adapter(document), schema);
  return valijson::Validator().validate(schema, Adapter(result), nullptr);
}

TEST(ResultSchema, DescribesAllThatIsWritten) {
  Result result{.name = "A.B/pi"};
  EXPECT_TRUE(Fits(ToJson(result)));
  result.tags = {"slow"};
  result.findings = {{Outcome::kUntested, Layer::kScenario, "cause"}};
  result.missing_targets = {{"codex", "it has no binary"}};
  result.not_applicable = {{"older-pi", "it has no daemon"}};
  result.witnesses = {{"name", Json::array({1}), true, "expected", "a.cpp:1"}};
  result.observations = {{"name", nullptr}};
  result.isolation = {{"tier", "reaper"}, {"network", "host"}, {"why", "denied"}};
  result.cleanup = Json::parse(R"({"survivors": [{"pid": 7, "command_line": "sleep 9"}],
    "allowed": [], "stopped": ["agent"], "removed": ["/tmp/x"], "kept_sandboxes": ["/var/tmp/s"]})");
  result.sections = Json::parse(R"({
    "a": {"title": "A", "kind": "table", "columns": ["x"], "rows": [[1]]},
    "b": {"title": "B", "kind": "samples", "unit": "ms", "series": {"pi": [1, 2.5]}},
    "c": {"title": "C", "kind": "picture", "file": "screen.svg"},
    "d": {"title": "D", "kind": "hologram"}})");
  for (int value = 0; value <= static_cast<int>(Obstacle::kNeverStarted); ++value) {
    result.obstacle = static_cast<Obstacle>(value);
    result.outcome = static_cast<Outcome>(value % 4);
    EXPECT_TRUE(Fits(ToJson(result))) << Dump(ToJson(result));
  }
  EXPECT_EQ(ResultSchema()["properties"].size(), ToJson(result).size());
}

TEST(ResultSchema, RefusesWhatIsWrong) {
  EXPECT_TRUE(Fits(test::ResultJson("A.B/pi", "PASS")));
  for (const char* patch :
       {R"({"outcome": "GREAT"})", R"({"name": null})", R"({"attempt": 0})", R"({"schema": 2})",
        R"({"forgotten": 1})", R"({"witnesses": [{"name": "no value"}]})",
        R"({"sections": {"a": {"title": "A", "kind": "table"}}})"}) {
    EXPECT_FALSE(Fits(test::ResultJson("A.B/pi", "PASS", Json::parse(patch)))) << patch;
  }
}

}  // namespace
}  // namespace qa::report
