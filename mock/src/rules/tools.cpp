#include "rules/tools.h"

#include <algorithm>
#include <ostream>
#include <set>

#include "base/pattern.h"
#include "dialect/fields.h"
#include "qa/mock/rules.h"
#include "rules/schemas.h"

namespace qa::mock {
namespace {

// Most agents put the name of an MCP server into those of its tools.
std::string Named(const Definition& tool) {
  static const Pattern kServer(R"(^mcp__(.+?)(?:__|\.))");
  const std::string name = FullName(std::string(tool.name_space), tool.name);
  const std::optional<Match> server = kServer.find(name);
  return fmt::format("the tool {}{}", Quoted(name),
                     server ? " of the MCP server " + Quoted(server->value()) : "");
}

bool HasType(const Json& schema, std::string_view wanted) {
  const Json& type = Field(schema, "type");
  return std::any_of(type.begin(), type.end(), [&](const Json& name) {
    return name.is_string() && name.get_ref<const std::string&>() == wanted;
  });
}

void CheckName(const Definition& tool, std::string_view rule, Breaches& found,
               std::string_view others = "_-") {
  if (IsWord(tool.name, others)) return;
  std::string mended = tool.name;
  std::ranges::replace_if(
      mended,
      [&](const char& letter) {
        return !IsWord({&letter, 1}, others);
      },
      '_');
  found.add(rule, "{} needs another name, such as {}", Named(tool),
            Quoted(mended.empty() ? "tool" : mended));
}

void CheckLength(const Definition& tool, std::string_view rule, std::size_t most, Breaches& found) {
  if (tool.name.size() > most)
    found.add(rule, "{} has a name of {} characters", Named(tool), tool.name.size());
}

void CheckTop(const Definition& tool, std::string_view rule,
              std::initializer_list<const char*> barred, Breaches& found) {
  for (const char* keyword : barred) {
    if (!tool.schema.contains(keyword)) continue;
    return found.add(rule,
                     "{} has \"{}\" at the top of its schema; make that one object, and move the "
                     "choice into a property",
                     Named(tool), keyword);
  }
}

void CheckUnique(const std::vector<Definition>& tools, std::string_view rule, Breaches& found) {
  std::set<std::string_view> names;
  for (const Definition& tool : tools) {
    if (!names.insert(tool.name).second && !tool.redefines)
      found.add(rule, "{} is defined twice", Named(tool));
  }
}

void CheckAnthropicTool(const Definition& tool, Breaches& found) {
  CheckName(tool, "anthropic.tool_name_pattern", found);
  CheckLength(tool, "anthropic.tool_name_length", 128, found);
  CheckTop(tool, "anthropic.schema_top_level", {"oneOf", "anyOf", "allOf"}, found);
  if (tool.schema.is_null()) return;
  EachSchema(tool.schema, [&](const Json& part, const SchemaPath& path) {
    const std::string fault = FormFault(part);
    if (!fault.empty())
      found.add("anthropic.schema_valid", "in the schema of {}, {}, {}", Named(tool), path.text(),
                fault);
  });
}

void CheckStrictObject(const Definition& tool, const Json& part, const SchemaPath& path,
                       Breaches& found) {
  if (Field(part, "additionalProperties") != false) {
    found.add("chat.strict_closed_objects", "the schema of {} has an open object {}", Named(tool),
              path.text());
  }
  std::set<std::string> required;
  for (const Json& name : ArrayField(part, "required")) required.insert(TextOf(name));
  for (const auto& property : Field(part, "properties").items()) {
    if (required.contains(property.key())) continue;
    found.add("chat.strict_all_required", "the schema of {} does not require {} {}", Named(tool),
              Quoted(property.key()), path.text());
  }
}

void CheckChatTool(const Definition& tool, Breaches& found) {
  CheckName(tool, "chat.tool_name_pattern", found);
  CheckLength(tool, "chat.tool_name_length", 64, found);
  if (tool.schema.empty()) return;
  CheckTop(tool, "chat.schema_top_level", {"oneOf", "anyOf", "allOf", "enum", "not"}, found);
  if (StringField(tool.schema, "type") != "object") {
    found.add("chat.schema_top_level", "the schema of {} lacks \"type\": \"object\"", Named(tool));
  }
  EachSchema(tool.schema, [&](const Json& part, const SchemaPath& path) {
    if (HasType(part, "array") && !part.contains("items")) {
      found.add("chat.schema_array_items", "the schema of {} has an array without \"items\" {}",
                Named(tool), path.text());
    }
    if (tool.strict && HasType(part, "object")) CheckStrictObject(tool, part, path, found);
  });
}

void CheckGeminiTool(const Definition& tool, Breaches& found) {
  CheckName(tool, "gemini.tool_name_pattern", found, "_.:-");
  if (tool.name.find_first_of("0123456789.:-") == 0) {
    found.add("gemini.tool_name_pattern", "{} needs a name that starts with a letter", Named(tool));
  }
  if (!tool.gemini_schema) return;
  EachSchema(tool.schema, [&](const Json& part, const SchemaPath& path) {
    for (const char* keyword : {"$schema", "additionalProperties", "const", "exclusiveMinimum"}) {
      if (!part.contains(keyword)) continue;
      found.add("gemini.schema_keywords",
                "the schema of {} has \"{}\" {}; drop it, or send \"parametersJsonSchema\"",
                Named(tool), keyword, path.text());
    }
    if (Field(part, "type").is_array()) {
      found.add("gemini.schema_single_type", "the schema of {} has a list of types {}", Named(tool),
                path.text());
    }
  });
}

// The dialects' forms differ enough that one reader takes them all.
void AddDefinitions(const Json& list, std::string_view name_space, std::vector<Definition>& tools) {
  for (const Json& entry : AsList(list)) {
    const std::string& type = StringField(entry, "type");
    const Json& tool = Field(entry, type).is_object() ? entry[type]
                       : entry.contains("function")   ? entry["function"]
                                                      : entry;
    const Json& declared = EitherField(entry, "functionDeclarations", "function_declarations");
    if (type == "namespace") {
      AddDefinitions(Field(entry, "tools"), StringField(entry, "name"), tools);
    } else if (!declared.is_null()) {
      for (const Json& one : AsList(declared)) {
        const Json& schema = EitherField(one, "parametersJsonSchema", "parameters_json_schema");
        tools.push_back({StringField(one, "name"), "",
                         schema.is_null() ? Field(one, "parameters") : schema, false,
                         schema.is_null()});
      }
    } else if (tool.contains("name") || type == "function" || type == "custom") {
      const Json& schema = tool.contains("parameters")
                               ? tool["parameters"]
                               : EitherField(tool, "inputSchema", "input_schema");
      tools.push_back(
          {StringField(tool, "name"), name_space, schema, Field(tool, "strict") == true});
    }
  }
}

// Those of system entries, which may redefine a tool.
void AddLaterDefinitions(const Json& body, std::vector<Definition>& tools) {
  for (const Json& message : ArrayField(body, "messages")) {
    if (StringField(message, "role") != "system") continue;
    for (const Json& block : ArrayField(message, "content")) {
      const Json& tool = Field(Field(block, "tool"), "definition");
      if (tool.is_null()) continue;
      tools.push_back({.name = StringField(tool, "name"),
                       .schema = Field(tool, "input_schema"),
                       .redefines = true});
    }
  }
}

std::vector<Breach> CheckEverywhere(std::vector<Definition> tools) {
  Breaches found([](const Rule& rule) { return rule.by_default; }, 1000);
  CheckDefinitions(Dialect::kOpenAiResponses, tools, found);
  for (Definition& tool : tools) {
    if (!tool.name_space.empty())
      tool.name = fmt::format("{}__{}", std::exchange(tool.name_space, ""), tool.name);
  }
  for (const Dialect dialect : {Dialect::kOpenAiChat, Dialect::kAnthropic, Dialect::kGemini})
    CheckDefinitions(dialect, tools, found);
  return found.all();
}

}  // namespace

std::vector<Definition> DefinitionsIn(Dialect dialect, const Json& body) {
  std::vector<Definition> tools;
  AddDefinitions(Field(body, "tools"), "", tools);
  if (dialect == Dialect::kAnthropic) AddLaterDefinitions(body, tools);
  if (dialect != Dialect::kOpenAiResponses) return tools;
  for (const Json& item : ArrayField(body, "input")) {
    if (StringField(item, "type") != "mcp_list_tools")
      AddDefinitions(Field(item, "tools"), "", tools);
  }
  return tools;
}

void CheckDefinitions(Dialect dialect, const std::vector<Definition>& tools, Breaches& found) {
  constexpr std::size_t kMostChatTools = 128;
  for (const Definition& tool : tools) {
    if (dialect == Dialect::kAnthropic) CheckAnthropicTool(tool, found);
    if (dialect == Dialect::kOpenAiChat) CheckChatTool(tool, found);
    if (dialect == Dialect::kOpenAiResponses) CheckName(tool, "responses.tool_name_pattern", found);
    if (dialect == Dialect::kGemini) CheckGeminiTool(tool, found);
  }
  if (dialect == Dialect::kAnthropic) CheckUnique(tools, "anthropic.unique_tool_names", found);
  if (dialect == Dialect::kGemini) CheckUnique(tools, "gemini.unique_tool_names", found);
  if (dialect == Dialect::kOpenAiChat && tools.size() > kMostChatTools) {
    found.add("chat.tool_count", "there are {} tools, and the last is {}", tools.size(),
              Named(tools.back()));
  }
}

std::vector<Breach> CheckToolList(const Json& list) {
  const Json& owner = list.contains("result") ? list["result"] : list;
  const Json& entries = owner.contains("tools") ? owner["tools"] : owner;
  std::vector<Definition> tools;
  if (!entries.is_array()) throw InputError(R"(give a list of tools, or an object with "tools")");
  for (const auto& entry : entries.items()) {
    const std::size_t earlier = tools.size();
    AddDefinitions(entry.value(), "", tools);
    if (tools.size() > earlier || entry.value().contains("type")) continue;
    throw InputError(fmt::format("entry {} of the list is no tool with a name", entry.key()));
  }
  if (tools.empty()) throw InputError("the list holds no tool to check");
  return CheckEverywhere(std::move(tools));
}

std::vector<Refusal> CheckTools(const std::vector<Tool>& tools) {
  std::vector<Definition> definitions;
  for (const Tool& tool : tools) {
    if (tool.kind != ToolKind::kFunction && tool.kind != ToolKind::kCustom) continue;
    definitions.push_back({tool.name, tool.name_space, tool.parameters});
  }
  std::vector<Refusal> refusals;
  std::ranges::transform(CheckEverywhere(std::move(definitions)), std::back_inserter(refusals),
                         [](const Breach& breach) {
                           return Refusal{std::string(breach.rule->name), breach.message()};
                         });
  return refusals;
}

void to_json(Json& json, const Refusal& refusal) { json = refusal.message; }

std::ostream& operator<<(std::ostream& out, const Refusal& refusal) {
  return out << refusal.message;
}

}  // namespace qa::mock
