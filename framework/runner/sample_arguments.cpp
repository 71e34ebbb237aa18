#include "runner/sample_arguments.h"

#include <algorithm>

#include "qa/json_pattern.h"

namespace qa {
namespace {

// A schema may refer to itself, or ask for a million items.
constexpr int kMostSampleValues = 2000;

class Sampler {
 public:
  explicit Sampler(const Json& root) : root_(root) {}

  Json of(const Json& schema, int depth) {
    if (depth > kMaxJsonDepth / 8 || ++values_ > kMostSampleValues) return {};
    for (const char* given : {"/const", "/enum/0", "/default", "/examples/0"}) {
      if (!At(schema, given).is_null()) return At(schema, given);
    }
    if (const std::string place = TextAt(schema, "/$ref"); place.starts_with('#'))
      return of(At(root_, place.substr(1)), depth + 1);
    const std::string type = TextAt(schema, At(schema, "/type").is_array() ? "/type/0" : "/type");
    Json value = type == "object" || schema.contains("properties") ? object(schema, depth)
                                                                   : plain(schema, type, depth);
    for (const char* choice : {"/anyOf/0", "/oneOf/0", "/allOf/0"}) {
      if (At(schema, choice).is_null()) continue;
      const Json chosen = of(At(schema, choice), depth + 1);
      if (type.empty() || chosen.is_object()) value.merge_patch(chosen);
    }
    return value;
  }

 private:
  static int least(const Json& schema, const char* keyword) {
    const Json& bound = At(schema, keyword);
    return bound.is_number() ? static_cast<int>(std::clamp<double>(bound, 1, kMostSampleValues))
                             : 1;
  }

  Json object(const Json& schema, int depth) {
    Json members = Json::object();
    for (const Json& name : At(schema, "/required")) {
      const Json& properties = At(schema, "/properties");
      if (name.is_string())
        members[name] = of(properties.contains(name) ? properties[name] : Json(), depth + 1);
    }
    return members;
  }

  Json plain(const Json& schema, const std::string& type, int depth) {
    static const Json kFormats = {{"date", "2000-01-01"},
                                  {"date-time", "2000-01-01T00:00:00Z"},
                                  {"email", "a@example.invalid"},
                                  {"uri", "https://example.invalid/"},
                                  {"uuid", "00000000-0000-4000-8000-000000000000"}};
    if (type == "null") return {};
    if (type == "boolean") return false;
    if (type == "array")
      return Json::array_t(least(schema, "/minItems"), of(At(schema, "/items"), depth + 1));
    if (type != "number" && type != "integer")
      return kFormats.value(TextAt(schema, "/format"),
                            std::string(least(schema, "/minLength"), 'x'));
    for (const char* bound : {"/minimum", "/maximum"}) {
      const Json& limit = At(schema, bound);
      if (limit.is_number() && (bound == std::string("/minimum") ? limit > 1 : limit < 1))
        return limit;
    }
    return least(schema, "/exclusiveMinimum") + (At(schema, "/exclusiveMinimum") >= 1 ? 1 : 0);
  }

  const Json& root_;
  int values_ = 0;
};

}  // namespace

Json SampleArguments(const Json& schema) {
  Json sample = Sampler(schema).of(schema, 0);
  return sample.is_object() ? sample : Json::object();
}

}  // namespace qa
