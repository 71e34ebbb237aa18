// OpenAI Responses.
#include <algorithm>

#include <fmt/core.h>

#include "dialect/codec.h"
#include "dialect/content.h"
#include "dialect/fields.h"
#include "dialect/seal.h"

namespace qa::mock {
namespace {

// The events of one output item after another, each numbered.
class ResponseEvents {
 public:
  explicit ResponseEvents(EventStream& events) : events_(events) {}

  void add(const std::string& type, Json event) {
    events_.add(type, stamp(type, std::move(event)));
  }

  void add_item(const Json& item, std::size_t index) {
    const std::string& type = StringField(item, "type");
    const Json place = {{"item_id", item["id"]}, {"output_index", index}};
    Json opening = item;
    if (item.contains("status")) opening["status"] = "in_progress";
    for (const char* key : {"content", "summary", "arguments", "input"}) {
      if (item.contains(key) && !item[key].is_object()) opening[key].clear();
    }
    add("response.output_item.added", {{"output_index", index}, {"item", std::move(opening)}});
    if (type == "message" && item["content"][0].contains("refusal")) {
      add_part("response.content_part", "response.refusal", item["content"][0],
               with(place, "content_index", 0));
    } else if (type == "message") {
      add_part("response.content_part", "response.output_text", item["content"][0],
               with(place, "content_index", 0));
    } else if (type == "reasoning") {
      add_part("response.reasoning_summary_part", "response.reasoning_summary_text",
               item["summary"][0], with(place, "summary_index", 0));
    } else if (type == "function_call") {
      add_text("response.function_call_arguments", item, "arguments",
               with(place, "name", item["name"]));
    } else if (type == "custom_tool_call") {
      add_text("response.custom_tool_call_input", item, "input", place);
    }
    const std::string done = "response.output_item.done";
    const std::string event = stamp(done, {{"output_index", index}, {"item", item}});
    // These calls come in one piece, which is then all their content.
    const bool in_one_piece = item.contains("call_id") && !item.contains("name");
    in_one_piece ? events_.add_content(done, event) : events_.add(done, event);
  }

 private:
  static Json with(Json object, const char* key, Json value) {
    object[key] = std::move(value);
    return object;
  }

  std::string stamp(const std::string& type, Json event) {
    event["type"] = type;
    event["sequence_number"] = sequence_++;
    return Dump(event);
  }

  void add_part(const std::string& part_event, const std::string& text_event, const Json& part,
                const Json& place) {
    const char* key = part.contains("refusal") ? "refusal" : "text";
    add(part_event + ".added", with(place, "part", with(part, key, "")));
    add_text(text_event, part, key,
             part.contains("logprobs") ? with(place, "logprobs", Json::array()) : place);
    add(part_event + ".done", with(place, "part", part));
  }

  void add_text(const std::string& event, const Json& owner, const char* key, const Json& place) {
    const std::string delta = event + ".delta";
    for (const std::string_view piece : Halves(StringField(owner, key))) {
      events_.add_content(delta, stamp(delta, with(place, "delta", piece)));
    }
    add(event + ".done", with(place, key, owner[key]));
  }

  EventStream& events_;
  int sequence_ = 0;
};

class Responses final : public Codec {
 public:
  void read_request(const Json& body, Request& request) const override {
    request.system = StringField(body, "instructions");
    request.previous_response = StringField(body, "previous_response_id");
    request.tool_choice = ReadOpenAiChoice(Field(body, "tool_choice"));
    request.other_text = ReadableText(Field(body, "prompt"));
    AppendLine(request.other_text, ReadableText(Field(Field(body, "text"), "format")));
    read_tools(body, {}, request);
    if (Field(body, "input").is_string()) {
      return request.messages.push_back(MessageOf(Role::kUser, body["input"]));
    }
    const auto has = [&](const char* key) { return !Field(body, key).is_null(); };
    if (!has("input") && (has("prompt") || has("previous_response_id") || has("conversation")))
      return;
    for (const Json& item : RequiredObjects(body, "input")) read_item(item, request);
  }

  Json whole(const Turn& turn) const override {
    const Reply& reply = turn.reply;
    const auto [input, output] = reply.usage.value_or(Usage());
    Json response = opening(turn);
    response["status"] = status_of(reply);
    if (is_cut(reply)) {
      response["incomplete_details"]["reason"] =
          reply.finish == Finish::kLength ? "max_output_tokens" : "content_filter";
    }
    response["output"] = items(turn);
    response["usage"] = {{"input_tokens", input},
                         {"input_tokens_details", {{"cached_tokens", 0}}},
                         {"output_tokens", output},
                         {"output_tokens_details", {{"reasoning_tokens", 0}}},
                         {"total_tokens", std::int64_t{input} + output}};
    const bool own_route = turn.request.path.find("/responses/compact") != std::string::npos;
    return own_route ? compacted(turn, response) : response;
  }

  void stream(const Turn& turn, EventStream& stream) const override {
    ResponseEvents events(stream);
    const Json started = {{"response", opening(turn)}};
    events.add("response.created", started);
    events.add("response.in_progress", started);
    Json response = whole(turn);
    std::size_t index = 0;
    for (const Json& item : response["output"]) events.add_item(item, index++);
    events.add(is_cut(turn.reply) ? "response.incomplete" : "response.completed",
               {{"response", std::move(response)}});
  }

  Json error(int status, const std::string& message) const override {
    return ChatCodec().error(status, message);
  }

  void stream_error(const Turn& turn, const std::string& message,
                    EventStream& events) const override {
    Json response = opening(turn);
    response["status"] = "failed";
    response["error"] = {{"code", "server_error"}, {"message", message}};
    events.add("response.failed", Dump({{"type", "response.failed"},
                                        {"sequence_number", events.count()},
                                        {"response", std::move(response)}}));
  }

  Json model(const std::string& name) const override { return ChatCodec().model(name); }
  Json model_list(Json models) const override { return ChatCodec().model_list(std::move(models)); }

 private:
  static bool is_cut(const Reply& reply) {
    return reply.finish && reply.finish != Finish::kRefusal;
  }
  static const char* status_of(const Reply& reply) {
    return is_cut(reply) ? "incomplete" : "completed";
  }

  static ToolKind kind_of(const Json& tool) {
    const std::string& type = StringField(tool, "type");
    if (type == "function" || type.empty()) return ToolKind::kFunction;
    if (type == "custom") return ToolKind::kCustom;
    if (type == "shell" || type == "local_shell") return ToolKind::kShell;
    if (type == "apply_patch") return ToolKind::kPatch;
    return type == "tool_search" && StringField(tool, "execution") != "server"
               ? ToolKind::kToolSearch
               : ToolKind::kHosted;
  }

  // `common` has the namespace of the owner's tools, and says whether a search loaded them.
  static void read_tools(const Json& owner, const Tool& common, Request& request) {
    for (const Json& entry : ArrayField(owner, "tools")) {
      const std::string& name = StringField(entry, entry.contains("name") ? "name" : "type");
      if (StringField(entry, "type") == "namespace") {
        AppendLine(request.other_text, StringField(entry, "description"));
        read_tools(entry, {.name_space = name, .loaded = common.loaded}, request);
        continue;
      }
      if (common.loaded) {
        std::erase_if(request.tools, [&](const Tool& tool) {
          return tool.name == name && tool.name_space == common.name_space;
        });
      }
      request.tools.push_back({.name = name,
                               .name_space = common.name_space,
                               .description = StringField(entry, "description"),
                               .parameters = Field(entry, "parameters"),
                               .kind = kind_of(entry),
                               .deferred = !common.loaded && Field(entry, "defer_loading") == true,
                               .loaded = common.loaded});
    }
  }

  static void read_item(const Json& item, Request& request) {
    const std::string& type = StringField(item, "type");
    const std::string& role = StringField(item, "role");
    // Tools that were loaded on demand arrive as items.
    read_tools(item, {.loaded = type == "tool_search_output"}, request);
    if (!AnsweredCallId(item).empty()) {
      request.messages.push_back(read_result(item));
    } else if (!StringField(item, "call_id").empty()) {
      if (request.messages.empty() || request.messages.back().role != Role::kAssistant) {
        request.messages.push_back({.role = Role::kAssistant});
      }
      request.messages.back().calls.push_back(ReadCallItem(item));
    } else if (role == "system" || role == "developer") {
      if (item.contains("content")) AddSystemText(item["content"], request);
    } else if (!role.empty() || type == "agent_message") {
      request.messages.push_back(
          MessageOf(role == "assistant" ? Role::kAssistant : Role::kUser, Field(item, "content")));
      request.messages.back().sender = StringField(item, "author");
    } else if (type == "compaction_trigger") {
      request.compaction = true;
    } else if (type.starts_with("compaction") && item.contains("encrypted_content")) {
      request.messages.push_back(MessageOf(Role::kUser, item["encrypted_content"]));
    } else if (type != "reasoning") {
      AppendLine(request.other_text, ReadableText(item));
    }
  }

  static Message read_result(const Json& item) {
    const std::string& status = StringField(item, "status");
    Message result = {.role = Role::kTool,
                      .call_id = AnsweredCallId(item),
                      .failed = status == "failed" || status == "incomplete"};
    if (item.contains("tools")) AddPart(Dump(item["tools"]), result);
    if (StringField(item, "type") != "shell_call_output")
      ReadContent(Field(item, "output"), result);
    for (const Json& command : ArrayField(item, "output")) {
      const Json& outcome = Field(command, "outcome");
      for (const char* stream : {"stdout", "stderr"}) AddPart(StringField(command, stream), result);
      result.failed = result.failed || (outcome.is_object() && Field(outcome, "exit_code") != 0);
    }
    if (StringField(item, "type") == "local_shell_call_output") {
      const Json report = ArgumentsFrom(result.text);
      const Json& code =
          Field(report.contains("metadata") ? report["metadata"] : report, "exit_code");
      result.failed = result.failed || (code.is_number() && code != 0);
    }
    return result;
  }

  // No client looks inside it.
  static Json compaction_item(const Turn& turn) {
    return {{"id", fmt::format("cmp_{}", turn.serial)},
            {"type", "compaction"},
            {"encrypted_content", turn.reply.text}};
  }

  // The prompts stay, and the step's text stands for all else.
  static Json compacted(const Turn& turn, const Json& response) {
    Json output = Json::array();
    for (const std::string& prompt : turn.request.prompts()) {
      const Json part = {{"type", "input_text"}, {"text", prompt}};
      output.push_back({{"id", fmt::format("msg_{}_{}", turn.serial, output.size())},
                        {"type", "message"},
                        {"role", "user"},
                        {"status", "completed"},
                        {"content", Json::array({part})}});
    }
    output.push_back(compaction_item(turn));
    return {{"id", response["id"]},
            {"object", "response.compaction"},
            {"created_at", response["created_at"]},
            {"output", std::move(output)},
            {"usage", response["usage"]}};
  }

  static Json opening(const Turn& turn) {
    return {{"id", fmt::format("resp_{}", turn.serial)},
            {"object", "response"},
            {"created_at", UnixTime()},
            {"status", "in_progress"},
            {"model", turn.request.model},
            {"output", Json::array()},
            {"error", nullptr},
            {"incomplete_details", nullptr},
            {"instructions", nullptr},
            {"metadata", Json::object()},
            {"parallel_tool_calls", true},
            {"temperature", 1},
            {"top_p", 1},
            {"tool_choice", "auto"},
            {"tools", Json::array()},
            {"usage", nullptr}};
  }

  static Json items(const Turn& turn) {
    if (turn.request.compaction) return Json::array({compaction_item(turn)});
    const Reply& reply = turn.reply;
    Json output = Json::array();
    if (!reply.reasoning.empty()) {
      const Json part = {{"type", "summary_text"}, {"text", reply.reasoning}};
      output.push_back({{"id", fmt::format("rs_{}", turn.serial)},
                        {"type", "reasoning"},
                        {"summary", Json::array({part})},
                        {"encrypted_content", Sealed(Dump(reply.reasoning))}});
    }
    if (!reply.text.empty() || reply.calls.empty()) {
      const Json part = reply.finish == Finish::kRefusal
                            ? Json{{"type", "refusal"}, {"refusal", reply.text}}
                            : Json{{"type", "output_text"},
                                   {"text", reply.text},
                                   {"annotations", Json::array()},
                                   {"logprobs", Json::array()}};
      output.push_back({{"id", fmt::format("msg_{}", turn.serial)},
                        {"type", "message"},
                        {"role", "assistant"},
                        {"status", status_of(reply)},
                        {"content", Json::array({part})}});
    }
    for (const ToolCall& call : reply.calls) output.push_back(call_item(turn, call, output.size()));
    return output;
  }

  static Json call_item(const Turn& turn, const ToolCall& call, std::size_t index) {
    Json item = {{"status", "completed"}, {"call_id", call.id}};
    const auto fill = [&](std::string_view prefix, const Json& members) {
      item["id"] = fmt::format("{}_{}_{}", prefix, turn.serial, index);
      item.update(members);
    };
    const auto with_defaults = [&](Json defaults) {
      if (call.arguments.is_object()) defaults.update(call.arguments);
      return defaults;
    };
    const ToolKind kind = KindOf(turn.request, call);
    if (kind == ToolKind::kCustom) {
      fill("ctc",
           {{"type", "custom_tool_call"}, {"name", call.name}, {"input", ArgumentsText(call)}});
    } else if (kind == ToolKind::kToolSearch) {
      fill("tsc",
           {{"type", "tool_search_call"}, {"execution", "client"}, {"arguments", call.arguments}});
    } else if (kind == ToolKind::kPatch) {
      fill("apc", {{"type", "apply_patch_call"}, {"operation", call.arguments}});
    } else if (kind == ToolKind::kShell && call.name == "local_shell") {
      fill("lsh", {{"type", "local_shell_call"},
                   {"action", with_defaults({{"type", "exec"}, {"env", Json::object()}})}});
    } else if (kind == ToolKind::kShell) {
      fill("sh",
           {{"type", "shell_call"},
            {"environment", nullptr},
            {"action", with_defaults({{"timeout_ms", nullptr}, {"max_output_length", nullptr}})}});
    } else {
      fill("fc",
           {{"type", "function_call"}, {"name", call.name}, {"arguments", ArgumentsText(call)}});
    }
    if (!call.name_space.empty()) item["namespace"] = call.name_space;
    return item;
  }
};

}  // namespace

const Codec& ResponsesCodec() {
  static const Responses kCodec;
  return kCodec;
}

}  // namespace qa::mock
