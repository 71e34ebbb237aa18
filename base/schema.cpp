#include "base/schema.h"

#include <limits>

#include <fmt/ranges.h>

#include "base/validator.h"

namespace qa {

void CheckFormatVersion(const Json& json, const std::filesystem::path& file, int newest) {
  if (!json.is_object()) {
    throw InputError(fmt::format("{}: it holds a JSON {}, where an object is needed", file.string(),
                                 json.type_name()));
  }
  const Json version = json.value("schema", Json(1));
  for (int known = 1; known <= newest; ++known) {
    if (version == known) return;
  }
  throw InputError(fmt::format("{}: \"schema\" is {}, and this QA Lanes reads only 1{}{}",
                               file.string(), Excerpt(Dump(version)),
                               newest > 1 ? fmt::format(" to {}", newest) : "",
                               version.is_number() && version > newest ? "; upgrade it" : ""));
}

JsonSchema::JsonSchema(Json schema) : schema_(std::move(schema)) {}

std::string JsonSchema::misfit(const Json& value, const std::string& place) const {
  Validation found = Validate(schema_, value, std::numeric_limits<std::size_t>::max(), place);
  if (!found.misfit.empty() || found.skipped.empty()) return std::move(found.misfit);
  throw HarnessError(
      fmt::format("a schema could not be applied: {}", fmt::join(found.skipped, "; ")));
}

void JsonSchema::check(const Json& json, const std::filesystem::path& file,
                       const std::string& place) const {
  const std::string found = misfit(json, place);
  if (!found.empty()) throw InputError(fmt::format("{}: {}", file.string(), found));
}

Json ReadCheckedFile(const std::filesystem::path& file, std::string_view schema) {
  Json json = ReadJsonFile(file);
  CheckFormatVersion(json, file);
  JsonSchema(Json::parse(schema)).check(json, file);
  return json;
}

}  // namespace qa
