// Walks a tool's JSON Schema.
#pragma once

#include <functional>
#include <string>

#include "qa/mock/json.h"

namespace qa::mock {

// The way from the top of a schema to one of its parts. It is printed only for a finding.
struct SchemaPath {
  const SchemaPath* parent = nullptr;
  std::string_view step;

  // "at /properties/a", or "at its top".
  std::string text() const;
};

// The schema, and all that stands where a schema belongs, whether it is one or not.
void EachSchema(const Json& schema,
                const std::function<void(const Json&, const SchemaPath&)>& visit,
                const SchemaPath& path = {});

// Why this one part is not valid JSON Schema 2020-12; empty if it is.
std::string FormFault(const Json& schema);

}  // namespace qa::mock
