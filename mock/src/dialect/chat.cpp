// OpenAI Chat Completions.
#include <fmt/core.h>

#include "dialect/codec.h"
#include "dialect/content.h"
#include "dialect/fields.h"

namespace qa::mock {
namespace {

ToolCall ReadChatCall(const Json& call) {
  const bool custom = call.contains("custom");
  const Json& details = Field(call, custom ? "custom" : "function");
  return {.name = StringField(details, "name"),
          .arguments = custom ? Json(StringField(details, "input"))
                              : ArgumentsFrom(StringField(details, "arguments")),
          .id = StringField(call, "id")};
}

class Chat final : public Codec {
 public:
  void read_request(const Json& body, Request& request) const override {
    request.stream_usage = Field(Field(body, "stream_options"), "include_usage") == true;
    for (const Json& message : RequiredObjects(body, "messages")) read_message(message, request);
    for (const Json& entry : ArrayField(body, "tools")) {
      const Json& tool = Field(entry, entry.contains("custom") ? "custom" : "function");
      request.tools.push_back(
          {.name = StringField(tool, "name"),
           .description = StringField(tool, "description"),
           .parameters = Field(tool, "parameters"),
           .kind = entry.contains("custom") ? ToolKind::kCustom : ToolKind::kFunction});
    }
    request.tool_choice = ReadOpenAiChoice(Field(body, "tool_choice"));
    request.other_text = ReadableText(Field(body, "response_format"));
  }

  Json whole(const Turn& turn) const override {
    const Reply& reply = turn.reply;
    Json message = {{"role", "assistant"}, {"content", reply.text}, {"refusal", nullptr}};
    if (reply.text.empty() && !reply.calls.empty()) message["content"] = nullptr;
    if (reply.finish == Finish::kRefusal) message["refusal"].swap(message["content"]);
    if (!reply.reasoning.empty()) message["reasoning_content"] = reply.reasoning;
    for (const ToolCall& call : reply.calls) {
      message["tool_calls"].push_back(tool_call(turn, call, ArgumentsText(call)));
    }
    const Json choice = {{"index", 0},
                         {"message", std::move(message)},
                         {"logprobs", nullptr},
                         {"finish_reason", finish_reason(reply)}};
    return {{"id", fmt::format("chatcmpl-{}", turn.serial)},
            {"object", "chat.completion"},
            {"created", UnixTime()},
            {"model", turn.request.model},
            {"choices", Json::array({choice})},
            {"usage", usage(reply)}};
  }

  // The envelope is the same for every chunk, so it is printed once.
  void stream(const Turn& turn, EventStream& events) const override {
    const Reply& reply = turn.reply;
    const std::string envelope = fmt::format(
        R"("id":"chatcmpl-{}","object":"chat.completion.chunk","created":{},"model":{})",
        turn.serial, UnixTime(), Dump(turn.request.model));
    const auto chunk = [&](std::string_view delta, std::string_view finish = "null") {
      return fmt::format(
          R"({{{},"choices":[{{"index":0,"delta":{},"logprobs":null,"finish_reason":{}}}]{}}})",
          envelope, delta, finish, turn.request.stream_usage ? R"(,"usage":null)" : "");
    };
    const auto add_text = [&](std::string_view key, std::string_view text) {
      for (const std::string_view piece : Halves(text)) {
        events.add_content("", chunk(fmt::format(R"({{"{}":{}}})", key, Dump(piece))));
      }
    };
    events.add("", chunk(R"({"role":"assistant","content":"","refusal":null})"));
    add_text("reasoning_content", reply.reasoning);
    add_text(reply.finish == Finish::kRefusal ? "refusal" : "content", reply.text);
    for (std::size_t index = 0; index < reply.calls.size(); ++index) {
      const auto call_chunk = [&](Json call) {
        call["index"] = index;
        return chunk(fmt::format(R"({{"tool_calls":[{}]}})", Dump(call)));
      };
      events.add("", call_chunk(tool_call(turn, reply.calls[index], "")));
      const auto [type, key] = keys_of(turn, reply.calls[index]);
      const std::string arguments = ArgumentsText(reply.calls[index]);
      for (const std::string_view piece : Halves(arguments)) {
        events.add_content("", call_chunk({{type, {{key, piece}}}}));
      }
    }
    events.add("", chunk("{}", fmt::format(R"("{}")", finish_reason(reply))));
    if (turn.request.stream_usage) {
      events.add("",
                 fmt::format(R"({{{},"choices":[],"usage":{}}})", envelope, Dump(usage(reply))));
    }
    events.add("", "[DONE]");
  }

  Json error(int status, const std::string& message) const override {
    Json error = {{"message", message},
                  {"type", status >= 500 ? "server_error" : "invalid_request_error"},
                  {"param", nullptr},
                  {"code", nullptr}};
    if (status == 401) error["code"] = "invalid_api_key";
    if (status == 429) error.update({{"type", "requests"}, {"code", "rate_limit_exceeded"}});
    return {{"error", std::move(error)}};
  }

  void stream_error(const Turn& /*turn*/, const std::string& message,
                    EventStream& events) const override {
    events.add("", Dump(error(500, message)));
  }

  Json model(const std::string& name) const override {
    return {{"id", name}, {"object", "model"}, {"created", 0}, {"owned_by", "qa-mock"}};
  }

  Json model_list(Json models) const override {
    return {{"object", "list"}, {"data", std::move(models)}};
  }

 private:
  static void read_message(const Json& message, Request& request) {
    const std::string& role = StringField(message, "role");
    const Json& content = Field(message, "content");
    if (role == "system" || role == "developer") return AddSystemText(content, request);
    Message& read = request.messages.emplace_back(MessageOf(role == "assistant" ? Role::kAssistant
                                                            : role == "tool"    ? Role::kTool
                                                                                : Role::kUser,
                                                            content));
    AddPart(StringField(message, "refusal"), read);
    read.call_id = StringField(message, "tool_call_id");
    for (const Json& call : ArrayField(message, "tool_calls"))
      read.calls.push_back(ReadChatCall(call));
  }

  // The call's type, and the member that holds its arguments.
  static std::pair<std::string, std::string> keys_of(const Turn& turn, const ToolCall& call) {
    if (KindOf(turn.request, call) == ToolKind::kCustom) return {"custom", "input"};
    return {"function", "arguments"};
  }

  static Json tool_call(const Turn& turn, const ToolCall& call, const std::string& arguments) {
    const auto [type, key] = keys_of(turn, call);
    return {{"id", call.id}, {"type", type}, {type, {{"name", call.name}, {key, arguments}}}};
  }

  static std::string_view finish_reason(const Reply& reply) {
    if (reply.finish == Finish::kLength) return "length";
    if (reply.finish == Finish::kContentFilter) return "content_filter";
    return reply.calls.empty() ? "stop" : "tool_calls";
  }

  static Json usage(const Reply& reply) {
    const auto [input, output] = reply.usage.value_or(Usage());
    return {{"prompt_tokens", input},
            {"completion_tokens", output},
            {"total_tokens", std::int64_t{input} + output},
            {"prompt_tokens_details", {{"cached_tokens", 0}}},
            {"completion_tokens_details", {{"reasoning_tokens", 0}}}};
  }
};

}  // namespace

const Codec& ChatCodec() {
  static const Chat kCodec;
  return kCodec;
}

}  // namespace qa::mock
