// What the real providers refuse, and so the mock; docs/provider-rules.md lists the rules.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "qa/mock/request.h"

namespace qa::mock {

// Such as "anthropic.tool_name_pattern".
std::vector<std::string> RuleNames();
// Throws InputError, with the nearest name, unless there is a rule of this name.
void CheckRuleName(const std::string& name);

struct Refusal {
  std::string rule;
  std::string message;  // Names the provider, the tool, the place in its schema and the rule.
};

// What any of the four providers would refuse in these definitions, whichever dialect they came in:
//
//   EXPECT_THAT(CheckTools(model.last_request().tools), IsEmpty());
//
// A schema is taken as JSON Schema, which Gemini gets as `parametersJsonSchema`.
std::vector<Refusal> CheckTools(const std::vector<Tool>& tools);
void to_json(Json& json, const Refusal& refusal);
std::ostream& operator<<(std::ostream& out, const Refusal& refusal);

}  // namespace qa::mock
