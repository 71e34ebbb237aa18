#include "dialect/content.h"

#include <algorithm>
#include <array>

#include <boost/beast/core/detail/base64.hpp>

#include "dialect/fields.h"

namespace qa::mock {
namespace {

std::string Decoded(std::string_view base64) {
  std::string bytes(base64.size(), '\0');
  bytes.resize(
      boost::beast::detail::base64::decode(bytes.data(), base64.data(), base64.size()).first);
  return bytes;
}

// Bytes that travel inside the request, in any dialect's spelling. They need not be an image.
Image BytesIn(const Json& block) {
  for (const char* key :
       {"source", "inlineData", "inline_data", "image_url", "file", "file_data"}) {
    if (block.contains(key)) return BytesIn(block[key]);
  }
  if (block.contains("url")) return BytesIn(block["url"]);
  if (!block.is_string()) {
    if (StringField(block, "type") == "text") return {};
    return {StringField(block, "media_type") + StringField(block, "mimeType") +
                StringField(block, "mime_type"),
            StringField(block, "data")};
  }
  constexpr std::string_view kScheme = "data:";
  constexpr std::string_view kEncoding = ";base64,";
  const auto& url = block.get_ref<const std::string&>();
  const std::size_t at = url.find(kEncoding);
  if (!url.starts_with(kScheme) || at == std::string::npos) return {};
  return {url.substr(kScheme.size(), at - kScheme.size()), url.substr(at + kEncoding.size())};
}

void ReadBlock(const Json& block, Message& message) {
  const std::string& type = StringField(block, "type");
  if (type == "tool_use" || type == "tool_result" || type.ends_with("thinking")) return;
  if (Field(block, "text").is_string()) return AddPart(StringField(block, "text"), message);
  Image bytes = BytesIn(block);
  if (type.find("image") != std::string::npos || bytes.media_type.starts_with("image/")) {
    return message.images.push_back(std::move(bytes));
  }
  std::string text = ReadableText(block);
  if (bytes.media_type.starts_with("text/") || bytes.media_type.ends_with("json")) {
    AppendLine(text, Decoded(bytes.base64));
  }
  AddPart(text, message);
}

void AddReadable(const Json& value, std::string& text) {
  static constexpr std::array<std::string_view, 12> kUnread = {
      "type",      "id",         "call_id",     "tool_use_id",
      "status",    "execution",  "media_type",  "cache_control",
      "file_data", "inlineData", "inline_data", "input_audio"};
  if (value.is_string()) return AppendLine(text, value.get_ref<const std::string&>());
  if (!value.is_structured() || StringField(value, "type") == "base64") return;
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (value.is_array() || std::ranges::count(kUnread, member.key()) == 0)
      AddReadable(*member, text);
  }
}

}  // namespace

void ReadContent(const Json& content, Message& message) {
  if (content.is_string()) return AddPart(content.get_ref<const std::string&>(), message);
  if (content.is_object()) return ReadBlock(content, message);
  if (!content.is_array()) return;
  for (const Json& block : content) ReadContent(block, message);
}

Message MessageOf(Role role, const Json& content) {
  Message message = {.role = role};
  ReadContent(content, message);
  return message;
}

void AddPart(std::string_view text, Message& message) {
  if (text.empty()) return;
  AppendLine(message.text, text);
  message.parts.emplace_back(text);
}

void AddSystemText(const Json& content, Request& request) {
  std::string text =
      content.is_string() ? content.get<std::string>() : MessageOf(Role::kUser, content).text;
  if (!request.messages.empty()) request.messages.back().asides.push_back(text);
  if (request.system.empty()) return request.system.swap(text);
  AppendLine(request.system, text);
}

std::string ReadableText(const Json& value) {
  std::string text;
  AddReadable(value, text);
  return text;
}

ToolChoice ReadOpenAiChoice(const Json& choice) {
  using Mode = ToolChoice::Mode;
  if (choice.is_null()) return {};
  if (!choice.is_object()) {
    return {choice == "none" ? Mode::kNone : choice == "required" ? Mode::kRequired : Mode::kAuto};
  }
  // Chat Completions puts the details into a member that is named after the type.
  const std::string& type = StringField(choice, "type");
  const Json& details = choice.contains(type) ? choice[type] : choice;
  if (type != "allowed_tools") {
    return {Mode::kRequired, {details.contains("name") ? StringField(details, "name") : type}};
  }
  ToolChoice allowed = ReadOpenAiChoice(StringField(details, "mode"));
  for (const Json& tool : ArrayField(details, "tools")) {
    std::ranges::move(ReadOpenAiChoice(tool).names, std::back_inserter(allowed.names));
  }
  return allowed;
}

std::string AnsweredCallId(const Json& item) {
  const std::string& type = StringField(item, "type");
  if (!type.ends_with("_output")) return "";
  return StringField(
      item, type == "local_shell_call_output" && !item.contains("call_id") ? "id" : "call_id");
}

// A call of one of the provider's own tools has no name, but a type such as "shell_call".
ToolCall ReadCallItem(const Json& item) {
  const std::string& type = StringField(item, "type");
  ToolCall call = {.name = item.contains("name") ? StringField(item, "name")
                                                 : type.substr(0, type.rfind("_call")),
                   .name_space = StringField(item, "namespace"),
                   .id = StringField(item, "call_id")};
  for (const char* key : {"arguments", "input", "action", "operation"}) {
    if (item.contains(key)) call.arguments = item[key];
  }
  if (Field(item, "arguments").is_string()) call.arguments = ArgumentsFrom(item["arguments"]);
  return call;
}

const Tool* OfferedTool(const std::vector<Tool>& offered, const ToolCall& call) {
  const auto found = std::ranges::find_if(offered, [&](const Tool& tool) {
    return tool.name == call.name && tool.name_space == call.name_space;
  });
  return found == offered.end() ? nullptr : &*found;
}

ToolKind KindOf(const Request& request, const ToolCall& call) {
  const Tool* tool = OfferedTool(request.tools, call);
  return tool == nullptr ? ToolKind::kFunction : tool->kind;
}

}  // namespace qa::mock
