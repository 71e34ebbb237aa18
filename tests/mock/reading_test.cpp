// From each dialect's request to the neutral form.
#include "mock/served.h"

namespace qa::mock {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using Reading = Served;

std::vector<bool> Failures(const Request& request) {
  std::vector<bool> flags;
  for (const Message& message : request.messages) {
    if (message.role == Role::kTool) flags.push_back(message.failed);
  }
  return flags;
}

TEST_F(Reading, AnthropicBlocks) {
  const Request request = read(kAnthropicPath, R"({"max_tokens": 9,
    "tools": [{"name": "found", "defer_loading": true, "description": "DESCRIBED", "input_schema": {"type": "object"}},
              {"name": "hidden", "defer_loading": true, "input_schema": {"description": "IN-SCHEMA"}}],
    "messages": [
    {"role": "user", "content": [{"type": "text", "text": "context"}, {"type": "text", "text": "go"},
      {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}]},
    {"role": "system", "content": "a steer"},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "t", "input": {"x": "OWN"}},
      {"type": "tool_use", "id": "b", "name": "t", "input": {}}]},
    {"role": "user", "content": [
      {"type": "tool_result", "tool_use_id": "a", "is_error": true, "content": [
        {"type": "search_result", "source": "s", "title": "t", "content": [{"type": "text", "text": "FOUND"}]},
        {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "FILED"}}]},
      {"type": "tool_result", "tool_use_id": "b", "content": [{"type": "text", "text": "error"},
        {"type": "tool_reference", "tool_name": "found"}]}]}]})");
  EXPECT_THAT(request.prompts(), ElementsAre("context\ngo"));
  EXPECT_THAT(request.messages.at(0).parts, ElementsAre("context", "go"));
  EXPECT_THAT(request.messages.at(0).images, ElementsAre(FieldsAre("image/png", "AAAA")));
  EXPECT_THAT(request.messages.at(0).asides, ElementsAre("a steer"));
  EXPECT_THAT(Failures(request), ElementsAre(true, false));
  for (const char* text : {"a steer", "DESCRIBED", "IN-SCHEMA", "FOUND", "FILED"})
    EXPECT_TRUE(request.mentions(text)) << text;
  EXPECT_FALSE(request.mentions("OWN"));
  EXPECT_TRUE(request.tools.at(0).loaded && !request.tools.at(0).deferred &&
              request.tools.at(1).deferred);
}

TEST_F(Reading, ToolsThatASystemEntryAddsAndWithdraws) {
  const Request request = read(kAnthropicPath, R"({"max_tokens": 9,
    "tools": [{"name": "old"}, {"name": "later", "defer_loading": true}, {"name": "same"}],
    "messages": [{"role": "user", "content": "go"}, {"role": "system", "content": [
      {"type": "tool_removal", "tool": {"type": "tool_reference", "name": "old"}},
      {"type": "tool_addition", "tool": {"type": "tool_reference", "name": "later"}},
      {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": {"name": "same", "description": "anew"}}},
      {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": {"name": "new"}}}]}]})");
  EXPECT_THAT(request.tool_names(), ElementsAre("later", "same", "new"));
  EXPECT_FALSE(request.tools.at(0).deferred);
  EXPECT_EQ(request.tools.at(1).description, "anew");
}

TEST_F(Reading, ResponsesItems) {
  const Request request =
      read(kResponsesPath, R"({"tools": [{"type": "tool_search", "execution": "client"}], "input": [
    {"role": "user", "content": [{"type": "input_image", "image_url": "data:image/gif;base64,BBBB"},
      {"type": "input_file", "file_data": "data:text/plain;base64,RklMRUQ="}]},
    {"type": "tool_search_call", "call_id": "a", "arguments": {"query": "q"}},
    {"type": "tool_search_output", "call_id": "a", "status": "completed", "tools": [
      {"type": "namespace", "name": "notes", "tools": [{"type": "custom", "name": "add", "defer_loading": true}]}]},
    {"type": "shell_call", "call_id": "b", "action": {"commands": ["ls"]}},
    {"type": "shell_call_output", "call_id": "b", "output": [{"stdout": "OUT", "stderr": "ERR", "outcome": {"type": "exit", "exit_code": 2}}]},
    {"type": "apply_patch_call", "call_id": "c", "operation": {}},
    {"type": "apply_patch_call_output", "call_id": "c", "status": "failed"},
    {"type": "function_call", "call_id": "d", "name": "t", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "d", "output": "failed with exit code 1"},
    {"type": "mcp_call", "output": "HOSTED"}]})");
  EXPECT_THAT(request.messages.at(0).images, ElementsAre(FieldsAre("image/gif", "BBBB")));
  EXPECT_THAT(Failures(request), ElementsAre(false, true, true, false));
  EXPECT_EQ(request.tool_results().at(1), "OUT\nERR");
  EXPECT_TRUE(request.mentions("FILED") && request.mentions("HOSTED"));
  EXPECT_EQ(request.messages.at(1).calls.at(0).name, "tool_search");
  EXPECT_THAT(
      request.tools,
      ElementsAre(FieldsAre("tool_search", "", "", Json(), ToolKind::kToolSearch, false, false),
                  FieldsAre("add", "notes", "", Json(), ToolKind::kCustom, false, true)));
}

TEST_F(Reading, GeminiParts) {
  const Request request = read(kGeminiPath, R"({"contents": [
    {"role": "user", "parts": [{"text": "a"}, {"text": "b"}]},
    {"role": "model", "parts": [{"functionCall": {"name": "t"}}, {"functionCall": {"name": "t"}}]},
    {"role": "user", "parts": [{"functionResponse": {"name": "t", "response": {"error": "no"}}},
      {"functionResponse": {"name": "t", "response": {"output": "error"},
        "parts": [{"inlineData": {"mimeType": "image/png", "data": "CCCC"}}]}}]}]})");
  EXPECT_THAT(request.messages.at(0).parts, ElementsAre("a", "b"));
  EXPECT_THAT(Failures(request), ElementsAre(true, false));
  EXPECT_THAT(request.messages.back().images, ElementsAre(FieldsAre("image/png", "CCCC")));
}

TEST_F(Reading, ChatParts) {
  const Request request =
      read(kChatPath, R"({"tools": [{"type": "custom", "custom": {"name": "free"}}], "messages": [
    {"role": "user", "content": [{"type": "text", "text": "a"}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,DDDD"}}]},
    {"role": "assistant", "tool_calls": [{"id": "a", "type": "custom", "custom": {"name": "free", "input": "{}"}}]},
    {"role": "tool", "tool_call_id": "a", "content": "Error"}]})");
  EXPECT_THAT(request.messages.at(0).images, ElementsAre(FieldsAre("image/png", "DDDD")));
  EXPECT_EQ(request.messages.at(1).calls.at(0).arguments, "{}");
  EXPECT_EQ(request.tools.at(0).kind, ToolKind::kCustom);
  EXPECT_THAT(Failures(request), ElementsAre(false));
}

}  // namespace
}  // namespace qa::mock
