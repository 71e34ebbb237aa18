// The content of a message, in whichever blocks a dialect has for it.
#pragma once

#include "qa/mock/request.h"

namespace qa::mock {

// How the id starts that we give to a call that came without one. Another request may reuse it.
inline constexpr std::string_view kUnnamedCall = "unnamed_";

// Adds a string, a block or a list of blocks. Calls, results and reasoning are left to the caller.
// Of a block that is neither text nor an image, such as a document, all that can be read is added.
void ReadContent(const Json& content, Message& message);
Message MessageOf(Role role, const Json& content);
void AddPart(std::string_view text, Message& message);
// Adds a system or developer entry.
void AddSystemText(const Json& content, Request& request);
// Each string in the value that is meant for the model, one to a line.
std::string ReadableText(const Json& value);

// OpenAI's "tool_choice", in either of its dialects.
ToolChoice ReadOpenAiChoice(const Json& choice);
// The call that an item of OpenAI Responses answers; empty if it is no output.
std::string AnsweredCallId(const Json& item);
ToolCall ReadCallItem(const Json& item);
// Null if the request does not offer it.
const Tool* OfferedTool(const std::vector<Tool>& offered, const ToolCall& call);
ToolKind KindOf(const Request& request, const ToolCall& call);

}  // namespace qa::mock
