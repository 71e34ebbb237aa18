// What the events of each dialect add to a reply.
#include <algorithm>

#include "base/text.h"
#include "dialect/content.h"
#include "dialect/fields.h"
#include "reply/reader.h"

namespace qa::mock {
namespace {

using Endings = std::map<std::string, std::optional<Finish>>;

void End(const std::string& reason, const Endings& known, Hearing& heard) {
  if (reason.empty()) return;
  heard.ended = true;
  const auto found = known.find(reason);
  if (found == known.end()) {
    heard.unkept.insert(reason);
  } else if (found->second) {
    heard.reply.finish = found->second;
  }
}

// Gateways number calls from 0 or from 1, give all the same number, or give none.
void HearChatCall(const Json& piece, bool streamed, Hearing& heard) {
  const bool custom = Field(piece, "custom").is_object();
  const Json& details = Field(piece, custom ? "custom" : "function");
  const std::string& id = StringField(piece, "id");
  const std::string& name = StringField(details, "name");
  const auto [at, is_new] =
      heard.call_at.try_emplace(Dump(Field(piece, "index")), heard.calls.size());
  const auto begins_another = [&](const Hearing::Call& open) {
    if (name.empty()) return false;
    return id.empty() || open.call.id.empty()
               ? !open.pieces.empty() && ArgumentsFrom(open.pieces).is_object() &&
                     !StringField(details, "arguments").empty()
               : id != open.call.id;
  };
  if (is_new || !streamed || begins_another(heard.calls[at->second])) {
    at->second = heard.calls.size();
    heard.calls.push_back({.call = {.id = id}, .free_form = custom});
  }
  Hearing::Call& open = heard.calls[at->second];
  if (open.call.name != name) open.call.name += name;
  const Json& arguments = Field(details, custom ? "input" : "arguments");
  open.pieces += arguments.is_structured() ? Dump(arguments) : TextOf(arguments);
}

void HearChatContent(const Json& content, Hearing& heard) {
  if (content.is_string()) heard.reply.text += content.get_ref<const std::string&>();
  for (const Json& part : AsList(content)) {
    const std::string& type = StringField(part, "type");
    heard.reply.text += StringField(part, "text");
    heard.reply.reasoning += TextOf(Field(part, "thinking"));
    if (type != "text" && type != "thinking") heard.unkept.insert("content of type " + type);
  }
}

void HearMessageItem(const Json& item, Hearing& heard) {
  std::string text;
  for (const Json& part : ArrayField(item, "content")) {
    const std::string& type = StringField(part, "type");
    text += StringField(part, "text") + StringField(part, "refusal");
    heard.cannot_keep(part, {"annotations"});
    if (type == "refusal") {
      heard.reply.finish = Finish::kRefusal;
    } else if (!part.contains("text")) {
      heard.unkept.insert(type);
    }
  }
  if (Trimmed(text).empty() && !(heard.reply.text.empty() && heard.calls.empty())) return;
  if (!Trimmed(heard.reply.text).empty()) heard.unkept.insert("a second text");
  if (!heard.calls.empty()) heard.unkept.insert("text after a call");
  heard.reply.text += text;
}

void HearItem(const Json& item, Hearing& heard) {
  static const std::map<std::string, ToolKind> kOwnTools = {
      {"tool_search_call", ToolKind::kToolSearch},
      {"shell_call", ToolKind::kShell},
      {"local_shell_call", ToolKind::kShell},
      {"apply_patch_call", ToolKind::kPatch}};
  const std::string& type = StringField(item, "type");
  heard.has_items = true;
  if (type == "message") return HearMessageItem(item, heard);
  if (type == "reasoning") {
    return AppendLine(heard.reply.reasoning,
                      TextOf(Field(item, Field(item, "summary").empty() ? "content" : "summary")));
  }
  const ToolCall call = ReadCallItem(item);
  const auto own = kOwnTools.find(type);
  const ToolKind offered = KindOf(heard.request, call);
  if (type == "custom_tool_call") {
    heard.calls.push_back({call, StringField(item, "input"), true});
  } else if (own == kOwnTools.end() ? type == "function_call" && offered <= ToolKind::kCustom
                                    : offered == own->second) {
    heard.calls.push_back({call});
  } else {
    heard.unkept.insert(type);
  }
}

// A whole block, or its opening.
void HearBlock(const Json& block, const Json& index, Hearing& heard) {
  const std::string& type = StringField(block, "type");
  heard.cannot_keep(block, {"citations"});
  if (type == "tool_use") {
    heard.call_at[Dump(index)] = heard.calls.size();
    heard.calls.push_back({{.name = StringField(block, "name"),
                            .arguments = block.value("input", Json::object()),
                            .id = StringField(block, "id")}});
  } else if (type != "text" && type != "thinking") {
    heard.unkept.insert(type);
  }
}

// A block or a delta.
void HearBlockText(const Json& part, const Json& index, Hearing& heard) {
  const std::string& text = StringField(part, "text");
  if (!Trimmed(text).empty() && !heard.calls.empty()) heard.unkept.insert("text after a call");
  heard.reply.text += text;
  heard.reply.reasoning += StringField(part, "thinking");
  heard.cannot_keep(part, {"citation"});
  const auto call = heard.call_at.find(Dump(index));
  if (call != heard.call_at.end())
    heard.calls[call->second].pieces += StringField(part, "partial_json");
}

void HearGeminiPart(const Json& part, Hearing& heard) {
  static const std::set<std::string> kKept = {"text", "thought", "thoughtSignature",
                                              "functionCall"};
  const std::string& text = StringField(part, "text");
  const bool thought = Field(part, "thought") == true;
  if (!thought && !Trimmed(text).empty() && !heard.calls.empty())
    heard.unkept.insert("text after a call");
  (thought ? heard.reply.reasoning : heard.reply.text) += text;
  for (const auto& member : part.items()) {
    if (!kKept.contains(member.key()) && !member.value().is_null())
      heard.unkept.insert(member.key());
  }
  const Json& call = Field(part, "functionCall");
  if (!call.is_object()) return;
  heard.cannot_keep(call, {"partialArgs", "willContinue"});
  heard.calls.push_back({{.name = StringField(call, "name"),
                          .arguments = call.value("args", Json::object()),
                          .id = StringField(call, "id")}});
}

}  // namespace

void HearChat(const Json& event, Hearing& heard) {
  static const Endings kEndings = {{"stop", {}},
                                   {"tool_calls", {}},
                                   {"length", Finish::kLength},
                                   {"content_filter", Finish::kContentFilter}};
  ReadUsage(Field(event, "usage"), "prompt_tokens", "completion_tokens", heard.reply);
  for (const Json& choice : ArrayField(event, "choices")) {
    if (TokenCount(Field(choice, "index")) > 0) heard.unkept.insert("a second choice");
    const bool streamed =
        Field(choice, "delta").is_object() && (heard.request.stream || !choice.contains("message"));
    const Json& said = Field(choice, streamed ? "delta" : "message");
    HearChatContent(Field(said, "content"), heard);
    heard.reply.text += StringField(said, "refusal");
    if (!StringField(said, "refusal").empty()) heard.reply.finish = Finish::kRefusal;
    heard.reply.reasoning += StringField(
        said, StringField(said, "reasoning_content").empty() ? "reasoning" : "reasoning_content");
    for (const Json& piece : ArrayField(said, "tool_calls")) HearChatCall(piece, streamed, heard);
    heard.cannot_keep(said, {"function_call", "audio", "images", "annotations"});
    End(StringField(choice, "finish_reason"), kEndings, heard);
  }
}

// Some providers leave the output out of a stream's last event, and some send it only there.
void HearResponses(const Json& event, Hearing& heard) {
  static const Endings kEndings = {{"completed", {}},
                                   {"max_output_tokens", Finish::kLength},
                                   {"content_filter", Finish::kContentFilter}};
  const std::string& type = StringField(event, "type");
  if (type == "response.output_item.done") return HearItem(Field(event, "item"), heard);
  if (type.ends_with(".delta")) heard.has_deltas = true;
  const Json& response = event.contains("response") ? event["response"] : event;
  const bool compaction = StringField(response, "object") == "response.compaction";
  std::string ending =
      type == "response.completed" || compaction ? "completed" : StringField(response, "status");
  if (StringField(response, "status") == "incomplete") {
    ending = StringField(Field(response, "incomplete_details"), "reason");
    if (ending.empty()) ending = "max_output_tokens";
  } else if (ending != "completed") {
    return;
  }
  if (!heard.has_items) {
    for (const Json& item : ArrayField(response, "output")) HearItem(item, heard);
  }
  if (heard.has_deltas && !heard.has_items)
    heard.unkept.insert("deltas of an item that never ends");
  ReadUsage(Field(response, "usage"), "input_tokens", "output_tokens", heard.reply);
  End(ending, kEndings, heard);
}

void HearAnthropic(const Json& event, Hearing& heard) {
  static const Endings kEndings = {{"end_turn", {}},
                                   {"tool_use", {}},
                                   {"max_tokens", Finish::kLength},
                                   {"refusal", Finish::kRefusal}};
  const Json& message = event.contains("message") ? event["message"] : event;
  const Json& delta = Field(event, "delta");
  const Json& index = Field(event, "index");
  for (const Json& block : AsList(event.contains("content_block") ? event["content_block"]
                                                                  : Field(message, "content"))) {
    if (StringField(block, "type") == "text" && !Trimmed(heard.reply.text).empty())
      heard.unkept.insert("a second text");
    HearBlock(block, index, heard);
    HearBlockText(block, index, heard);
  }
  HearBlockText(delta, index, heard);
  // An agent compacts by the sum, and a replay has no cache.
  Json usage = Field(message, "usage");
  if (Field(usage, "input_tokens").is_number()) {
    double sum = 0;
    for (const char* key :
         {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"})
      sum += TokenCount(Field(usage, key));
    usage["input_tokens"] = std::max<double>(sum, heard.reply.usage.value_or(Usage()).input_tokens);
  }
  ReadUsage(usage, "input_tokens", "output_tokens", heard.reply);
  End(StringField(delta.is_object() ? delta : message, "stop_reason"), kEndings, heard);
}

void HearGemini(const Json& event, Hearing& heard) {
  static const Endings kEndings = {
      {"STOP", {}}, {"MAX_TOKENS", Finish::kLength}, {"SAFETY", Finish::kContentFilter}};
  ReadUsage(Field(event, "usageMetadata"), "promptTokenCount", "candidatesTokenCount", heard.reply);
  const std::string& blocked = StringField(Field(event, "promptFeedback"), "blockReason");
  if (!blocked.empty()) End("blockReason " + blocked, kEndings, heard);
  for (const Json& candidate : ArrayField(event, "candidates")) {
    if (TokenCount(Field(candidate, "index")) > 0) heard.unkept.insert("a second candidate");
    for (const Json& part : ArrayField(Field(candidate, "content"), "parts"))
      HearGeminiPart(part, heard);
    heard.cannot_keep(candidate, {"groundingMetadata"});
    End(StringField(candidate, "finishReason"), kEndings, heard);
  }
}

}  // namespace qa::mock
