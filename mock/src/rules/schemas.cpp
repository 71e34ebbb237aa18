#include "rules/schemas.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "base/validator.h"

namespace qa::mock {
namespace {

enum class Form {
  kFree,
  kSchema,
  kSchemaList,
  kSchemaMap,
  kType,
  kNames,
  kText,
  kNumber,
  kCount,
  kSwitch,
  kList
};

Form FormOf(std::string_view keyword) {
  static const auto kForms = [] {
    std::unordered_map<std::string_view, Form> forms = {{"type", Form::kType},
                                                        {"required", Form::kNames}};
    const auto add = [&](Form form, std::initializer_list<std::string_view> keywords) {
      for (const std::string_view each : keywords) forms[each] = form;
    };
    add(Form::kSchema, {"items", "additionalProperties", "propertyNames", "contains", "not", "if",
                        "then", "else", "unevaluatedItems", "unevaluatedProperties"});
    add(Form::kSchemaList, {"allOf", "anyOf", "oneOf", "prefixItems"});
    add(Form::kSchemaMap,
        {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"});
    add(Form::kText,
        {"$ref", "$schema", "$id", "$comment", "title", "description", "pattern", "format"});
    add(Form::kNumber,
        {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"});
    add(Form::kCount, {"minLength", "maxLength", "minItems", "maxItems", "minProperties",
                       "maxProperties", "minContains", "maxContains"});
    add(Form::kSwitch, {"uniqueItems", "deprecated", "readOnly", "writeOnly"});
    add(Form::kList, {"enum", "examples"});
    return forms;
  }();
  const auto found = kForms.find(keyword);
  return found == kForms.end() ? Form::kFree : found->second;
}

bool AreDistinctNames(const Json& value) {
  std::set<std::string_view> seen;
  return value.is_array() && std::all_of(value.begin(), value.end(), [&](const Json& name) {
           return name.is_string() && seen.insert(name.get_ref<const std::string&>()).second;
         });
}

// What the keyword's value must be, if it is not.
std::string_view Wanted(Form form, const Json& value) {
  const auto unless = [](bool good, std::string_view wanted) { return good ? "" : wanted; };
  switch (form) {
    case Form::kSchema:
      return unless(value.is_object() || value.is_boolean(), "one schema");
    case Form::kSchemaList:
      return unless(value.is_array() && !value.empty(), "a list of schemas");
    case Form::kSchemaMap:
      return unless(value.is_object(), "an object");
    case Form::kType:
      return unless(IsSchemaType(value) || (!value.empty() && AreDistinctNames(value) &&
                                            std::all_of(value.begin(), value.end(), IsSchemaType)),
                    "array, boolean, integer, null, number, object or string");
    case Form::kNames:
      return unless(AreDistinctNames(value), "a list of distinct names");
    case Form::kText:
      return unless(value.is_string(), "a string");
    case Form::kNumber:
      return unless(value.is_number(), "a number");
    case Form::kCount:
      return unless(value.is_number() && value.get<double>() >= 0, "a count");
    case Form::kSwitch:
      return unless(value.is_boolean(), "true or false");
    case Form::kList:
      return unless(value.is_array(), "a list");
    default:
      return "";
  }
}

}  // namespace

std::string SchemaPath::text() const {
  std::string steps;
  for (const SchemaPath* at = this; at->parent != nullptr; at = at->parent)
    steps.insert(0, "/" + Excerpt(at->step, 80));
  return steps.empty() ? "at its top" : "at " + Excerpt(steps);
}

void EachSchema(const Json& schema,
                const std::function<void(const Json&, const SchemaPath&)>& visit,
                const SchemaPath& path) {
  visit(schema, path);
  if (!schema.is_object()) return;
  for (const auto& [keyword, value] : schema.get_ref<const Json::object_t&>()) {
    if (!value.is_structured()) continue;
    const Form form = FormOf(keyword);
    const SchemaPath here = {&path, keyword};
    if (form == Form::kSchema && value.is_object()) {
      EachSchema(value, visit, here);
    } else if (form == Form::kSchema || form == Form::kSchemaList || form == Form::kSchemaMap) {
      for (const auto& part : value.items()) EachSchema(part.value(), visit, {&here, part.key()});
    }
  }
}

std::string FormFault(const Json& schema) {
  if (schema.is_boolean()) return "";
  if (!schema.is_object()) return Excerpt(Dump(schema), 80) + " is no schema";
  for (const auto& [keyword, value] : schema.get_ref<const Json::object_t&>()) {
    const std::string_view wanted = Wanted(FormOf(keyword), value);
    if (!wanted.empty())
      return fmt::format("\"{}\" is {}, and must be {}", keyword, Excerpt(Dump(value), 80), wanted);
  }
  return "";
}

}  // namespace qa::mock
