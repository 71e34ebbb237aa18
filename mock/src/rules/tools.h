// The rules about tool definitions.
#pragma once

#include "rules/breaches.h"

namespace qa::mock {

// A view of one tool that the client defines.
struct Definition {
  std::string name;
  std::string_view name_space;
  const Json& schema;          // Null if there is none.
  bool strict = false;         // OpenAI's.
  bool gemini_schema = false;  // It is Gemini's `parameters`, and so no JSON Schema.
  bool redefines = false;      // It may have the name of an earlier one.
};

std::vector<Definition> DefinitionsIn(Dialect dialect, const Json& body);
void CheckDefinitions(Dialect dialect, const std::vector<Definition>& tools, Breaches& found);
// Each rule that any dialect has, of tools in any dialect's form or in that of MCP's tools/list.
std::vector<Breach> CheckToolList(const Json& list);

}  // namespace qa::mock
