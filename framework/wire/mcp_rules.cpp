#include "wire/mcp_rules.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "base/validator.h"
#include "qa/json_pattern.h"
#include "wire/mcp_shapes.h"

namespace qa {
namespace {

// Our own forms cost in proportion to the frame. A server's schema may cost anything.
constexpr std::size_t kStepsForOurShapes = std::size_t{1} << 40;
constexpr std::size_t kStepsForOutputSchema = 20'000'000;

// None is stricter than the SDK's own check. The names with spaces are those of mcp_shapes.h.
const std::map<std::string, std::string>& FormatPatterns() {
  static const auto kPatterns = [] {
    const std::string date = R"(\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01]))";
    const std::string time = R"([0-2]\d:[0-5]\d:[0-6]\d(\.\d+)?([Zz]|[+-]\d\d(:?\d\d)?))";
    const std::string digit = R"((?:[A-Za-z0-9+/]\s*))";
    return std::map<std::string, std::string>{
        {"date", "^" + date + "$"},
        {"time", "^" + time + "$"},
        {"date-time", "^" + date + R"([Tt\s])" + time + "$"},
        {"email", R"(^[^@\s]+@[^@\s]+\.[^@\s]+$)"},
        {"uri", "^[A-Za-z][A-Za-z0-9+.-]*:[!-~]*$"},
        {"uuid", "^(?i)(urn:uuid:)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"},
        {"ISO time with a zone", "^" + date + R"(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$)"},
        {"base64 data", R"(^\s*(?:)" + digit + "{4})*(?:" + digit + R"({2}(?:=\s*=\s*)?|)" + digit +
                            R"({3}(?:=\s*)?)?$)"}};
  }();
  return kPatterns;
}

// The SDK enforces "format", which to JSON Schema and to Validate() is only a remark.
void EnforceFormats(Json& schema) {
  if (!schema.is_structured()) return;
  for (const auto& member : schema.items()) {
    if (member.key() != "const" && member.key() != "enum") EnforceFormats(member.value());
  }
  const auto pattern = FormatPatterns().find(TextAt(schema, "/format"));
  if (pattern == FormatPatterns().end()) return;
  Json& all = schema["allOf"];
  if (all.is_null() || all.is_array()) all.push_back({{"pattern", pattern->second}});
}

// Names a format in place of its pattern, and shows a value that the validator only points at.
std::string Explained(std::string misfit, const Json& value) {
  for (const auto& [name, pattern] : FormatPatterns()) {
    const std::size_t at = misfit.find("does not match the pattern " + Dump(pattern));
    if (at != std::string::npos) misfit = misfit.substr(0, at) + "lacks the format " + Dump(name);
  }
  static const Pattern kAboutAValue("^at (?:the top level|(/[^~]*?)): the value ");
  const std::optional<Match> place = kAboutAValue.find(misfit);
  if (!place) return misfit;
  const Json::json_pointer pointer(place->text(1));
  if (!value.contains(pointer)) return misfit;
  return fmt::format("{}; it is {}", misfit, Excerpt(Dump(value[pointer]), 100));
}

// No form has the name of a keyword, so with a "$ref" they make one schema.
Json& Shapes() {
  thread_local Json shapes = [] {
    Json parsed = Json::parse(kMcpShapes);
    EnforceFormats(parsed);
    return parsed;
  }();
  return shapes;
}

std::string ShapeFault(const std::string& shape, const Json& value) {
  Shapes()["$ref"] = "#" + (Json::json_pointer() / shape).to_string();
  return Explained(Validate(Shapes(), value, kStepsForOurShapes).misfit, value);
}

bool IsStateless(const Json& request) {
  return At(request, "/params/_meta").contains(kMcpRevisionKey);
}

bool AsksForInput(const Json& request, const Json& result) {
  return IsStateless(request) && At(result, "/resultType") == "input_required";
}

bool BeginsTask(const Json& request, const Json& result) {
  return !IsStateless(request) && At(request, "/params").contains("task") &&
         result.contains("task");
}

std::string ResultShape(const Json& request, const Json& result) {
  if (AsksForInput(request, result)) return "request for input";
  if (BeginsTask(request, result)) return "new task";
  const std::string shape = "result of " + TextAt(request, "/method");
  if (IsStateless(request) && Shapes().contains("stateless " + shape)) return "stateless " + shape;
  return Shapes().contains(shape) ? shape : "object";
}

// Why the SDK could not compile the schema, as far as applying it has shown.
std::string SchemaFault(const Json& schema, const std::set<std::string>& skipped) {
  static const Pattern kDialect(
      R"(https?://json-schema\.org/(draft/2020-12|draft/2019-09|draft-0[67])/schema#?)");
  static const Pattern kBroken(R"(^the type |^the reference "#/[^%]*$)");
  const std::string dialect = TextAt(schema, "/$schema");
  if (!dialect.empty() && !kDialect.match(dialect)) return "the dialect " + Dump(Excerpt(dialect));
  const auto broken = std::ranges::find_if(
      skipped, [](const std::string& part) { return kBroken.find(part).has_value(); });
  return broken == skipped.end() ? "" : *broken;
}

}  // namespace

bool IsJsonRpc(const Json& frame) {
  if (!frame.is_array()) return frame.contains("jsonrpc");
  return !frame.empty() && std::ranges::all_of(frame, IsJsonRpc);
}

std::string DescribeInvalidStdout(std::string_view text) {
  return fmt::format(
      "wrote text that is not JSON-RPC to stdout, which MCP forbids; log to stderr instead: {}",
      Excerpt(Trimmed(text)));
}

std::string McpFrameFault(const Json& frame) { return ShapeFault("frame", frame); }

std::string McpResultFault(const Json& request, const Json& result) {
  const bool discovers = At(request, "/method") == "server/discover";
  std::string fault = ShapeFault(
      discovers ? "object" : (IsStateless(request) ? "stateless result" : "result"), result);
  if (fault.empty()) fault = ShapeFault(ResultShape(request, result), result);
  if (!fault.empty() || !discovers) return fault;
  const Json& offered = At(result, "/supportedVersions");
  if (std::count(offered.begin(), offered.end(), kMcpStatelessRevision) > 0) return "";
  return fmt::format("at /supportedVersions: {} is not among {}", kMcpStatelessRevision,
                     Excerpt(Dump(offered)));
}

std::string McpOutputFault(const Json& tool, const Json& request, const Json& result,
                           std::set<std::string>* unchecked) {
  Json schema = At(tool, "/outputSchema");
  if (schema.is_null() || AsksForInput(request, result) || BeginsTask(request, result)) return "";
  const bool failed = At(result, "/isError") == true;
  if (!result.contains("structuredContent")) {
    return failed ? "" : "the tool has an outputSchema, but the result has no structuredContent";
  }
  // Only the first generation holds an error to the schema, and it knows no stateless revision.
  if (failed && IsStateless(request)) return "";
  EnforceFormats(schema);
  const Validation validation =
      Validate(schema, result["structuredContent"], kStepsForOutputSchema, "/structuredContent");
  if (const std::string part = SchemaFault(schema, validation.skipped); !part.empty()) {
    return "the tool's outputSchema cannot be compiled, because of " + part;
  }
  if (unchecked != nullptr) unchecked->insert(validation.skipped.begin(), validation.skipped.end());
  if (validation.misfit.empty()) return "";
  return "the result does not fit the tool's outputSchema " + Explained(validation.misfit, result);
}

}  // namespace qa
