#include <fmt/core.h>

#include "base/validator.h"
#include "drivers/acp/acp.h"

namespace qa::acp {

// Each definition of a message names its method, and the side that serves the method.
FrameCheck::FrameCheck(const std::filesystem::path& schema_file) {
  const Json definitions = At(ReadJsonFile(schema_file), "/$defs");
  for (const auto& definition : definitions.items()) {
    const std::string method = TextAt(definition.value(), "/x-method");
    if (!method.empty())
      (definition.key().ends_with("Response") ? responses_ : calls_)[method] = definition.key();
  }
  if (!responses_.contains("session/prompt"))
    throw InputError(schema_file.string() + " is no schema of the Agent Client Protocol");
  schema_["$defs"] = definitions;
}

std::string FrameCheck::misfit_of_call(const Json& frame) {
  return misfit(frame, calls_[TextAt(frame, "/method")], "/params");
}

std::string FrameCheck::misfit_of_response(const Json& frame, const std::string& method) {
  return frame.contains("error") ? misfit(frame, "Error", "/error")
                                 : misfit(frame, responses_[method], "/result");
}

std::string FrameCheck::misfit(const Json& frame, const std::string& definition,
                               const std::string& member) {
  constexpr std::size_t kMostSteps = 10'000'000;
  std::string cause;
  if (At(frame, "/jsonrpc") != "2.0") {
    cause = "it is no message of JSON-RPC 2.0";
  } else if (!definition.empty()) {
    schema_["$ref"] = "#/$defs/" + definition;
    cause = Validate(schema_, At(frame, member), kMostSteps, member).misfit;
  }
  if (cause.empty()) return cause;
  return fmt::format("a frame breaks the Agent Client Protocol: {}\n{}", cause,
                     Excerpt(Dump(frame), 600));
}

}  // namespace qa::acp
