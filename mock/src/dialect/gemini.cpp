// Gemini generateContent.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/text.h"
#include "dialect/codec.h"
#include "dialect/content.h"
#include "dialect/fields.h"
#include "dialect/seal.h"

namespace qa::mock {
namespace {

// Its own kind of schema has types in capitals, and "nullable" in place of a second type.
Json AsJsonSchema(Json schema) {
  if (!schema.is_structured()) return schema;
  for (Json& member : schema) member = AsJsonSchema(std::move(member));
  const std::string type = LowerCase(StringField(schema, "type"));
  if (type.empty()) return schema;
  schema["type"] = Field(schema, "nullable") == true ? Json::array({type, "null"}) : Json(type);
  return schema;
}

class Gemini final : public Codec {
 public:
  void read_request(const Json& body, Request& request) const override {
    const Json& system = EitherField(body, "systemInstruction", "system_instruction");
    AddSystemText(Field(system, "parts"), request);
    if (!Field(body, "contents").is_object()) RequiredObjects(body, "contents");
    std::vector<ToolCall> unanswered;
    for (const Json& content : AsList(Field(body, "contents")))
      read_content(content, unanswered, request);
    read_choice(EitherField(body, "toolConfig", "tool_config"), request.tool_choice);
    for (const Json& group : AsList(Field(body, "tools"))) {
      for (const Json& tool :
           AsList(EitherField(group, "functionDeclarations", "function_declarations"))) {
        const Json& schema = EitherField(tool, "parametersJsonSchema", "parameters_json_schema");
        request.tools.push_back(
            {.name = StringField(tool, "name"),
             .description = StringField(tool, "description"),
             .parameters = schema.is_null() ? AsJsonSchema(Field(tool, "parameters")) : schema});
      }
    }
  }

  Json whole(const Turn& turn) const override {
    return closing(turn, parts(turn, /*in_pieces=*/false));
  }

  void stream(const Turn& turn, EventStream& events) const override {
    const Json pieces = parts(turn, /*in_pieces=*/true);
    for (const Json& part : pieces) {
      const Json one = Json::array({part});
      events.add_content("", Dump(&part == &pieces.back() ? closing(turn, one) : chunk(turn, one)));
    }
  }

  Json error(int status, const std::string& message) const override {
    static const std::map<int, const char*> kStatuses = {
        {401, "UNAUTHENTICATED"},    {403, "PERMISSION_DENIED"}, {404, "NOT_FOUND"},
        {429, "RESOURCE_EXHAUSTED"}, {503, "UNAVAILABLE"},       {504, "DEADLINE_EXCEEDED"}};
    const char* name = kStatuses.contains(status) ? kStatuses.at(status)
                       : status >= 500            ? "INTERNAL"
                                                  : "INVALID_ARGUMENT";
    return {{"error", {{"code", status}, {"message", message}, {"status", name}}}};
  }

  void stream_error(const Turn& /*turn*/, const std::string& message,
                    EventStream& events) const override {
    events.add("", Dump(error(500, message)));
    events.close();
  }

  Json model(const std::string& name) const override {
    return {{"name", "models/" + name},
            {"version", "001"},
            {"displayName", name},
            {"inputTokenLimit", 1 << 20},
            {"outputTokenLimit", 1 << 16},
            {"supportedGenerationMethods", {"generateContent", "countTokens"}}};
  }

  Json model_list(Json models) const override { return {{"models", std::move(models)}}; }

 private:
  static ToolCall read_call(const Json& call) {
    return {.name = StringField(call, "name"),
            .arguments = call.contains("args") ? call["args"] : Json::object(),
            .id = StringField(call, "id")};
  }

  static void read_choice(const Json& config, ToolChoice& choice) {
    const Json& calling = EitherField(config, "functionCallingConfig", "function_calling_config");
    const std::string mode = LowerCase(StringField(calling, "mode"));
    if (mode == "none") choice.mode = ToolChoice::Mode::kNone;
    if (mode == "any") choice.mode = ToolChoice::Mode::kRequired;
    for (const Json& name :
         AsList(EitherField(calling, "allowedFunctionNames", "allowed_function_names"))) {
      choice.names.push_back(TextOf(name));
    }
  }

  // Ids are optional. Without one, a result answers the earliest open call of its name.
  static Message read_result(const Json& result, std::vector<ToolCall>& unanswered) {
    const Json& response = Field(result, "response");
    const bool plain = response.size() == 1 && response.front().is_string();
    Message message = {.role = Role::kTool,
                       .call_id = StringField(result, "id"),
                       .failed = !Field(response, "error").is_null() && response["error"] != false};
    AddPart(plain ? response.front().get<std::string>() : Dump(response), message);
    ReadContent(Field(result, "parts"), message);
    const auto call = std::ranges::find_if(unanswered, [&](const ToolCall& open) {
      return message.call_id.empty() || open.id.starts_with(kUnnamedCall)
                 ? open.name == StringField(result, "name")
                 : open.id == message.call_id;
    });
    if (call == unanswered.end()) return message;
    message.call_id = call->id;
    unanswered.erase(call);
    return message;
  }

  static void read_content(const Json& content, std::vector<ToolCall>& unanswered,
                           Request& request) {
    Message said = {.role = Field(content, "role") == "model" ? Role::kAssistant : Role::kUser};
    const std::size_t position = request.messages.size();
    for (const Json& part : AsList(Field(content, "parts"))) {
      const Json& call = EitherField(part, "functionCall", "function_call");
      const Json& result = EitherField(part, "functionResponse", "function_response");
      if (call.is_object()) {
        ToolCall& made = said.calls.emplace_back(read_call(call));
        if (made.id.empty())
          made.id = fmt::format("{}{}_{}", kUnnamedCall, position, said.calls.size());
        unanswered.push_back({.name = made.name, .id = made.id});
      } else if (result.is_object()) {
        request.messages.push_back(read_result(result, unanswered));
      } else if (Field(part, "thought") == true) {
        continue;
      } else if (said.role == Role::kAssistant && part.contains("text")) {
        // A client may send a streamed reply back in the pieces in which it came.
        said.text += StringField(part, "text");
        said.parts = {said.text};
      } else {
        ReadContent(part, said);
      }
    }
    if (request.messages.size() == position || !said.text.empty() || !said.images.empty()) {
      request.messages.push_back(std::move(said));
    }
  }

  static Json parts(const Turn& turn, bool in_pieces) {
    const Reply& reply = turn.reply;
    Json all = Json::array();
    const auto pieces = [&](std::string_view text) {
      return in_pieces || text.empty() ? Halves(text) : std::vector{text};
    };
    for (const std::string_view piece : pieces(reply.reasoning)) {
      all.push_back({{"text", piece}, {"thought", true}});
    }
    for (const std::string_view piece : pieces(reply.text)) all.push_back({{"text", piece}});
    for (const ToolCall& call : reply.calls) {
      all.push_back(
          {{"functionCall", {{"id", call.id}, {"name", call.name}, {"args", call.arguments}}}});
      if (&call == reply.calls.data() && SignsCalls(turn.request.model))
        all.back()["thoughtSignature"] = Seal(call.name);
    }
    if (all.empty()) all.push_back({{"text", ""}});
    return all;
  }

  static Json chunk(const Turn& turn, Json content) {
    const Json candidate = {{"index", 0},
                            {"content", {{"role", "model"}, {"parts", std::move(content)}}}};
    return {{"candidates", Json::array({candidate})},
            {"modelVersion", turn.request.model},
            {"responseId", fmt::format("response-{}", turn.serial)}};
  }

  static Json closing(const Turn& turn, Json content) {
    const Reply& reply = turn.reply;
    const auto [input, output] = reply.usage.value_or(Usage());
    Json response = chunk(turn, std::move(content));
    response["candidates"][0]["finishReason"] = !reply.finish                     ? "STOP"
                                                : reply.finish == Finish::kLength ? "MAX_TOKENS"
                                                                                  : "SAFETY";
    response["usageMetadata"] = {{"promptTokenCount", input},
                                 {"candidatesTokenCount", output},
                                 {"totalTokenCount", std::int64_t{input} + output}};
    return response;
  }
};

}  // namespace

const Codec& GeminiCodec() {
  static const Gemini kCodec;
  return kCodec;
}

}  // namespace qa::mock
