// Anthropic Messages.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "dialect/codec.h"
#include "dialect/content.h"
#include "dialect/fields.h"
#include "dialect/seal.h"

namespace qa::mock {
namespace {

class Anthropic final : public Codec {
 public:
  void read_request(const Json& body, Request& request) const override {
    AddSystemText(Field(body, "system"), request);
    for (const Json& tool : ArrayField(body, "tools")) read_tool(tool, request);
    for (const Json& message : RequiredObjects(body, "messages")) read_message(message, request);
    const Json& choice = Field(body, "tool_choice");
    const std::string& mode = StringField(choice, "type");
    if (mode == "none") request.tool_choice.mode = ToolChoice::Mode::kNone;
    if (mode == "any" || mode == "tool") request.tool_choice.mode = ToolChoice::Mode::kRequired;
    if (mode == "tool") request.tool_choice.names = {StringField(choice, "name")};
  }

  Json whole(const Turn& turn) const override {
    const Reply& reply = turn.reply;
    const auto [input, output] = reply.usage.value_or(Usage());
    return {{"id", fmt::format("msg_{}", turn.serial)},
            {"type", "message"},
            {"role", "assistant"},
            {"model", turn.request.model},
            {"content", blocks(reply)},
            {"stop_reason", stop_reason(reply)},
            {"stop_sequence", nullptr},
            {"usage",
             {{"input_tokens", input},
              {"cache_creation_input_tokens", 0},
              {"cache_read_input_tokens", 0},
              {"output_tokens", output}}}};
  }

  void stream(const Turn& turn, EventStream& events) const override {
    const Json message = whole(turn);
    Json opening = message;
    opening.update({{"content", Json::array()}, {"stop_reason", nullptr}});
    opening["usage"]["output_tokens"] = 1;
    add(events, "message_start", {{"message", std::move(opening)}});
    add(events, "ping", Json::object());
    std::size_t index = 0;
    for (const Json& block : message["content"]) add_block(events, block, index++);
    add(events, "message_delta",
        {{"delta", {{"stop_reason", message["stop_reason"]}, {"stop_sequence", nullptr}}},
         {"usage", message["usage"]}});
    add(events, "message_stop", Json::object());
  }

  Json error(int status, const std::string& message) const override {
    static const std::map<int, const char*> kTypes = {
        {401, "authentication_error"}, {402, "billing_error"},     {403, "permission_error"},
        {404, "not_found_error"},      {413, "request_too_large"}, {429, "rate_limit_error"},
        {504, "timeout_error"},        {529, "overloaded_error"}};
    const char* type = kTypes.contains(status) ? kTypes.at(status)
                       : status >= 500         ? "api_error"
                                               : "invalid_request_error";
    return {{"type", "error"},
            {"error", {{"type", type}, {"message", message}}},
            {"request_id", nullptr}};
  }

  void stream_error(const Turn& /*turn*/, const std::string& message,
                    EventStream& events) const override {
    events.add("error", Dump(error(500, message)));
  }

  Json model(const std::string& name) const override {
    return {{"type", "model"},
            {"id", name},
            {"display_name", name},
            {"created_at", "1970-01-01T00:00:00Z"}};
  }

  Json model_list(Json models) const override {
    return {{"first_id", models.empty() ? Json() : models.front()["id"]},
            {"last_id", models.empty() ? Json() : models.back()["id"]},
            {"has_more", false},
            {"data", std::move(models)}};
  }

 private:
  static ToolCall read_call(const Json& block) {
    return {.name = StringField(block, "name"),
            .arguments = Field(block, "input"),
            .id = StringField(block, "id")};
  }

  static void read_tool(const Json& tool, Request& request) {
    const std::string& type = StringField(tool, "type");
    const bool hosted = type.starts_with("web_") || type.starts_with("code_execution") ||
                        type.starts_with("tool_search");
    request.tools.push_back({.name = StringField(tool, "name"),
                             .description = StringField(tool, "description"),
                             .parameters = Field(tool, "input_schema"),
                             .kind = hosted ? ToolKind::kHosted : ToolKind::kFunction,
                             .deferred = Field(tool, "defer_loading") == true});
    AppendLine(request.other_text, ReadableText(Field(tool, "input_examples")));
  }

  // A system entry can add, redefine and withdraw tools.
  static void read_tool_change(const Json& block, Request& request) {
    const std::string& type = StringField(block, "type");
    if (type != "tool_addition" && type != "tool_removal") return;
    const Json& tool = Field(block, "tool");
    const Json& definition = Field(tool, "definition");
    if (type == "tool_addition" && definition.is_null())
      return load_tool(StringField(tool, "name"), request);
    const std::string& name = StringField(definition.is_null() ? tool : definition, "name");
    std::erase_if(request.tools, [&](const Tool& earlier) { return earlier.name == name; });
    if (type == "tool_addition") read_tool(definition, request);
  }

  static void load_tool(const std::string& name, Request& request) {
    const auto tool = std::ranges::find(request.tools, name, &Tool::name);
    if (tool == request.tools.end()) return;
    tool->deferred = false;
    tool->loaded = true;
  }

  static void read_result(const Json& block, Request& request) {
    Message& result =
        request.messages.emplace_back(MessageOf(Role::kTool, Field(block, "content")));
    result.call_id = StringField(block, "tool_use_id");
    result.failed = Field(block, "is_error") == true;
    for (const Json& part : ArrayField(block, "content")) {
      if (StringField(part, "type") == "tool_reference")
        load_tool(StringField(part, "tool_name"), request);
    }
  }

  // Tool results travel as blocks of a user message.
  static void read_message(const Json& message, Request& request) {
    const std::string& role = StringField(message, "role");
    if (role == "system") {
      for (const Json& block : ArrayField(message, "content")) read_tool_change(block, request);
      return AddSystemText(Field(message, "content"), request);
    }
    Message said =
        MessageOf(role == "assistant" ? Role::kAssistant : Role::kUser, Field(message, "content"));
    const std::size_t position = request.messages.size();
    for (const Json& block : ArrayField(message, "content")) {
      if (StringField(block, "type") == "tool_use") said.calls.push_back(read_call(block));
      if (StringField(block, "type") == "tool_result") read_result(block, request);
    }
    if (request.messages.size() == position || !said.text.empty() || !said.images.empty()) {
      request.messages.push_back(std::move(said));
    }
  }

  static Json blocks(const Reply& reply) {
    Json content = Json::array();
    if (!reply.reasoning.empty()) {
      content.push_back({{"type", "thinking"},
                         {"thinking", reply.reasoning},
                         {"signature", Seal(Dump(reply.reasoning))}});
    }
    if (!reply.text.empty()) {
      content.push_back({{"type", "text"}, {"text", reply.text}, {"citations", nullptr}});
    }
    for (const ToolCall& call : reply.calls) {
      content.push_back(
          {{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", call.arguments}});
    }
    return content;
  }

  static std::string_view stop_reason(const Reply& reply) {
    if (reply.finish) return reply.finish == Finish::kLength ? "max_tokens" : "refusal";
    return reply.calls.empty() ? "end_turn" : "tool_use";
  }

  static std::string typed(std::string_view type, Json event) {
    event["type"] = type;
    return Dump(event);
  }

  static void add(EventStream& events, std::string_view type, Json event) {
    events.add(type, typed(type, std::move(event)));
  }

  static void add_block(EventStream& events, const Json& block, std::size_t index) {
    const auto add_deltas = [&](const std::string& type, const std::string& key,
                                const std::string& text) {
      for (const std::string_view piece : Halves(text)) {
        const Json event = {{"index", index}, {"delta", {{"type", type + "_delta"}, {key, piece}}}};
        events.add_content("content_block_delta", typed("content_block_delta", event));
      }
    };
    Json opening = block;
    for (const char* key : {"text", "thinking", "signature"}) {
      if (block.contains(key)) opening[key] = "";
    }
    if (block.contains("input")) opening["input"] = Json::object();
    add(events, "content_block_start", {{"index", index}, {"content_block", std::move(opening)}});
    add_deltas("text", "text", StringField(block, "text"));
    add_deltas("thinking", "thinking", StringField(block, "thinking"));
    if (block.contains("input")) {
      add_deltas("input_json", "partial_json", ArgumentsText({.arguments = block["input"]}));
    }
    if (block.contains("signature")) {
      add(events, "content_block_delta",
          {{"index", index},
           {"delta", {{"type", "signature_delta"}, {"signature", block["signature"]}}}});
    }
    add(events, "content_block_stop", {{"index", index}});
  }
};

}  // namespace

const Codec& AnthropicCodec() {
  static const Anthropic kCodec;
  return kCodec;
}

}  // namespace qa::mock
