// Whatever schema an agent sends, a scripted call is checked as far as can be, and the mock lives.
#include <random>

#include <fmt/core.h>

#include "base/validator.h"
#include "dialect/body.h"
#include "mock/served.h"

namespace qa::mock {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::size_t kSteps = 300'000;

TEST(Validator, EachKeywordAcceptsAndRefuses) {
  // A schema, a value that fits, and one that does not.
  const Json cases = Json::parse(R"([
    [{"type": "integer"}, 2.0, 2.5], [{"type": ["string", "null"]}, null, 1], [{"const": 1}, 1.0, 2],
    [{"enum": [1, "a"]}, "a", "b"], [{"minimum": 1}, 1, 0], [{"maximum": 1}, -1, 18446744073709551615],
    [{"exclusiveMinimum": 1}, 2, 1], [{"exclusiveMaximum": 1}, 0, 1], [{"multipleOf": 0.1}, 0.3, 0.35],
    [{"minLength": 2}, "ab", "é"], [{"maxLength": 1}, "é", "ab"], [{"pattern": "^(?!x)\\w$"}, "a", "x"],
    [{"items": {"type": "string"}}, ["a"], [1]], [{"items": [true], "additionalItems": false}, [1], [1, 2]],
    [{"prefixItems": [{"const": 1}], "items": {"const": 2}}, [1, 2], [2]], [{"contains": {"const": 1}}, [2, 1], [2]],
    [{"uniqueItems": true}, [1, 2], [1, 1]], [{"minItems": 1}, [1], []], [{"maxItems": 0}, [], [1]],
    [{"required": ["a"]}, {"a": 1}, {}], [{"properties": {"a": false}}, {"b": 1}, {"a": 1}],
    [{"patternProperties": {"^x": true}, "additionalProperties": false}, {"xa": 1}, {"a": 1}],
    [{"propertyNames": {"maxLength": 1}}, {"a": 1}, {"ab": 1}], [{"minProperties": 1}, {"a": 1}, {}],
    [{"dependentRequired": {"a": ["b"]}}, {"b": 1}, {"a": 1}], [{"dependencies": {"a": false}}, {}, {"a": 1}],
    [{"$defs": {"n": {"type": "number"}}, "$ref": "#/$defs/n"}, 1, "a"], [{"allOf": [true, {"const": 1}]}, 1, 2],
    [{"anyOf": [{"const": 1}, {"const": 2}]}, 2, 3], [{"oneOf": [{"minimum": 1}, {"minimum": 2}]}, 1, 2],
    [{"oneOf": [{"const": 1}]}, 1, 2], [{"not": {"const": 1}}, 2, 1],
    [{"if": {"minimum": 5}, "then": {"const": 5}, "else": {"const": 1}}, 5, 2]])");
  for (const Json& one : cases) {
    const Validation good = Validate(one[0], one[1], kSteps);
    EXPECT_EQ(good.misfit, "") << one;
    EXPECT_THAT(good.skipped, IsEmpty()) << one;
    EXPECT_NE(Validate(one[0], one[2], kSteps).misfit, "") << one;
  }
}

TEST(Validator, WhatIsMalformedIsNamedAndTheRestStillApplies) {
  for (const char* odd : {R"({"required": true})", R"({"type": "int"})",
                          R"({"patternProperties": {"(": false}})", R"({"$ref": "#/nowhere"})",
                          R"({"$ref": "other.json"})", R"({"not": {"type": "int"}})", "7"}) {
    const Json schema = {{"properties", {{"a", Json::parse(odd)}, {"b", {{"type", "string"}}}}}};
    const Validation found = Validate(schema, {{"a", {{"x", 1}}}, {"b", 1}}, kSteps);
    EXPECT_EQ(found.misfit, "at /b: the value has the wrong type") << odd;
    EXPECT_THAT(found.skipped, Not(IsEmpty())) << odd;
  }
}

TEST(Validator, WorkIsBounded) {
  Json doubling = {{"$ref", "#/$defs/0"}, {"$defs", {{"60", true}}}};
  for (int level = 0; level < 60; ++level) {
    const Json next = {{"$ref", fmt::format("#/$defs/{}", level + 1)}};
    doubling["$defs"][std::to_string(level)]["allOf"] = {next, next};
  }
  const std::string text = std::string(200'000, 'a') + "!";
  for (const Json& schema : {doubling, Json{{"$ref", "#"}}, Json{{"pattern", "^(?=a)(a+)+$"}}}) {
    EXPECT_THAT(Validate(schema, text, kSteps).skipped, ElementsAre(HasSubstr("too much work")));
  }
  EXPECT_THAT(Validate({{"pattern", "^(a+)+$"}}, text, kSteps).misfit, HasSubstr("does not match"));
}

Json AnyJson(std::mt19937& random, int depth) {
  static const Json kWords =
      Json::parse(R"(["type", "properties", "required", "items", "prefixItems", "anyOf", "oneOf",
    "allOf", "not", "if", "then", "$ref", "enum", "const", "pattern", "patternProperties", "additionalProperties",
    "propertyNames", "dependencies", "contains", "uniqueItems", "minimum", "maxLength", "multipleOf", "a", "object",
    "array", "int", "#", "#/items", "#/a/0", "#/~", "(", "^(a*)*$", "(?=a)a", ""])");
  static const Json kScalars =
      Json::parse("[null, true, false, 0, -1, 1e308, 0.5, 18446744073709551615]");
  const auto kind = random() % (depth == 0 ? 2 : 6);
  if (kind < 2)
    return kind == 0 ? kWords[random() % kWords.size()] : kScalars[random() % kScalars.size()];
  Json value = kind == 2 ? Json::array() : Json::object();
  for (auto count = random() % 4; count > 0; --count) {
    Json& slot = kind == 2 ? value.emplace_back()
                           : value[kWords[random() % kWords.size()].get<std::string>()];
    slot = AnyJson(random, depth - 1);
  }
  return value;
}

TEST(Validator, ASchemaAndItsNegationNeverBothRefuse) {
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    const Json schema = AnyJson(random, 4);
    const Json value = AnyJson(random, 2);
    const Validation plain = Validate(schema, value, 20'000);
    if (!plain.skipped.empty() || Dump(schema).find("$ref") != std::string::npos) continue;
    ASSERT_NE(plain.misfit.empty(), Validate({{"not", schema}}, value, kSteps).misfit.empty())
        << seed;
  }
}

TEST(Bodies, AreReadAsTheSlowParserReadsThem) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const std::string text = Dump(AnyJson(random, 4));
    ASSERT_EQ(Dump(ParseBody(text).json), text);
  }
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + "1" + std::string(depth, ']');
  };
  EXPECT_NO_THROW(ParseBody(nested(kMaxJsonDepth)));
  EXPECT_THROW(ParseBody(nested(kMaxJsonDepth + 1)), InputError);
  EXPECT_THROW(ParseBody(R"({"a": 1, "a": 2})"), InputError);
  EXPECT_FALSE(
      ParseBody(R"(["\\ud83d \ud83d\ude00", 123456789012345678901234567890])").half_surrogate);
  EXPECT_TRUE(ParseBody(R"("\ud83d")").half_surrogate);
}

}  // namespace
}  // namespace qa::mock
