#include "dialect/routes.h"

#include <array>

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "dialect/fields.h"

namespace qa::mock {
namespace {

using Service = Route::Service;

struct Ending {
  std::string_view text;
  Service service;
  Dialect dialect;
  bool stream = false;
};

constexpr std::array<Ending, 9> kEndings = {{
    {"/chat/completions", Service::kGenerate, Dialect::kOpenAiChat},
    {"/responses", Service::kGenerate, Dialect::kOpenAiResponses},
    {"/responses/compact", Service::kCompact, Dialect::kOpenAiResponses},
    {"/responses/input_tokens", Service::kCountTokens, Dialect::kOpenAiResponses},
    {"/messages", Service::kGenerate, Dialect::kAnthropic},
    {"/messages/count_tokens", Service::kCountTokens, Dialect::kAnthropic},
    {":generateContent", Service::kGenerate, Dialect::kGemini},
    {":streamGenerateContent", Service::kGenerate, Dialect::kGemini, true},
    {":countTokens", Service::kCountTokens, Dialect::kGemini},
}};

std::string ModelIn(std::string_view path) {
  constexpr std::string_view kFolder = "/models/";
  const std::size_t at = path.find(kFolder);
  return std::string(at == std::string_view::npos ? "" : path.substr(at + kFolder.size()));
}

}  // namespace

Route RouteOf(std::string_view target, const std::map<std::string, std::string>& headers) {
  const std::string_view path = WithoutQuery(target);
  for (const Ending& ending : kEndings) {
    if (!path.ends_with(ending.text)) continue;
    return {ending.service, ending.dialect,
            ModelIn(path.substr(0, path.size() - ending.text.size())), ending.stream};
  }
  Route route = {.model = ModelIn(path)};
  if (headers.contains("anthropic-version")) route.dialect = Dialect::kAnthropic;
  if (headers.contains("x-goog-api-key") || path.starts_with("/v1beta/")) {
    route.dialect = Dialect::kGemini;
  }
  if (path.ends_with("/models") || !route.model.empty()) route.service = Service::kModels;
  return route;
}

const Codec& CodecFor(Dialect dialect) {
  constexpr std::array kInOrder = {ChatCodec, ResponsesCodec, AnthropicCodec, GeminiCodec};
  return kInOrder.at(static_cast<std::size_t>(dialect))();
}

std::string_view WithoutQuery(std::string_view target) {
  return target.substr(0, target.find('?'));
}

std::string ProbeOf(const std::string& method, const std::string& path) {
  std::string probe = fmt::format("{} {}", UpperCase(method), WithoutQuery(path));
  if (Pattern(R"([A-Z]+ /\S*)").match(probe)) return probe;
  throw InputError(fmt::format("a probe is a method and a path, such as HEAD /api/hello, not {}",
                               Dump(Excerpt(probe))));
}

Framing FramingOf(const Request& request) {
  const bool array =
      request.dialect == Dialect::kGemini && request.path.find("alt=sse") == std::string::npos;
  return array ? Framing::kJsonArray : Framing::kEvents;
}

void ReadRequest(const Route& route, const Json& body, Request& request) {
  if (!body.is_object()) throw InputError("the body must be a JSON object");
  request.model = route.model.empty() ? StringField(body, "model") : route.model;
  request.compaction = route.service == Service::kCompact;
  request.stream = !request.compaction && (route.stream || Field(body, "stream") == true);
  CodecFor(request.dialect).read_request(body, request);
}

void SpellFor(Dialect dialect, ToolCall& call) {
  if (dialect == Dialect::kOpenAiResponses || call.name_space.empty()) return;
  call.name = std::exchange(call.name_space, "") + "__" + call.name;
}

}  // namespace qa::mock
