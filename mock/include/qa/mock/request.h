// A model request of any dialect, read into one neutral form.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>

#include "qa/checked_vector.h"
#include "qa/mock/json.h"

namespace qa::mock {

enum class Dialect { kOpenAiChat, kOpenAiResponses, kAnthropic, kGemini };

struct ToolCall {
  std::string name;
  Json arguments = Json::object();
  std::string name_space;  // Empty for a plain tool.
  std::string id;          // In a script, leave it empty to get a unique one.
};

// How a tool is called. Call() sends each kind in the form that the dialect has for it.
enum class ToolKind {
  kFunction,
  kCustom,      // Free-form: its arguments are one JSON string.
  kToolSearch,  // Its result loads further tools.
  kShell,       // The provider's own "shell" or "local_shell". The arguments are its action.
  kPatch,       // The provider's own "apply_patch". The arguments are its operation.
  kHosted,      // The provider runs it, as it does a web search.
};

struct Tool {
  std::string name;
  std::string name_space;
  std::string description;
  Json parameters;  // A JSON Schema.
  ToolKind kind = ToolKind::kFunction;
  bool deferred = false;  // It is declared, but no tool search has loaded it yet.
  bool loaded = false;    // The result of a tool search in this request loaded it.
};

// Its name, namespace, description and parameters.
void to_json(Json& json, const Tool& tool);

// What the request lets the model do with its tools.
struct ToolChoice {
  enum class Mode { kAuto, kNone, kRequired };
  Mode mode = Mode::kAuto;
  CheckedVector<std::string> names;  // If there are any, only these may be called.
};

struct Image {
  std::string media_type;
  std::string base64;  // Empty, as the type is, if the request only refers to the image.
};

enum class Role { kUser, kAssistant, kTool };

struct Message {
  Role role = Role::kUser;
  std::string text;               // All text parts. For kTool, the result.
  CheckedVector<ToolCall> calls;  // kAssistant only.
  std::string call_id;            // kTool only: the call that this answers.
  std::string sender;  // kUser only: the agent that sent it, if it is mail between agents.
  // kTool only: a flag, status or exit code says so. Chat Completions has none of these.
  bool failed = false;
  CheckedVector<Image> images;
  CheckedVector<std::string> parts;  // Each block of text by itself.
  // The system or developer entries that follow it. Their text is in Request::system too.
  CheckedVector<std::string> asides;
};

struct Request {
  Dialect dialect = Dialect::kOpenAiChat;
  std::string path;
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string model;
  std::string system;  // All system and developer text.
  CheckedVector<Message> messages;
  CheckedVector<Tool> tools;
  bool stream = false;
  bool stream_usage = false;      // Chat Completions only: the stream is to end with the usage.
  std::string previous_response;  // Responses only: the reply whose history this one continues.
  std::string body;               // As received.
  std::chrono::steady_clock::time_point received_at;
  ToolChoice tool_choice;
  std::string other_text;   // Of items that are no message, call or tool.
  bool compaction = false;  // Responses only: it asks the provider to compact the history.

  // The text of each user message, in order.
  CheckedVector<std::string> prompts() const;
  // The text of each assistant message that has some, in order.
  CheckedVector<std::string> replies() const;
  // The text of each tool result, in order.
  CheckedVector<std::string> tool_results() const;
  CheckedVector<std::string> tool_names() const;
  // Empty if absent.
  std::string header(std::string_view name) const;
  // Whether the model is sent `text`: in the system text, a message, a document, a result or a
  // tool's definition. The model's own calls and reasoning do not count.
  bool mentions(std::string_view text) const;
  // Each distinct match of a regular expression, or of its first group, in the messages, in order.
  // Throws InputError on a bad pattern.
  CheckedVector<std::string> captured(const std::string& pattern) const;
};

}  // namespace qa::mock
