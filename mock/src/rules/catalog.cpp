#include "rules/catalog.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"
#include "qa/mock/rules.h"

namespace qa::mock {
namespace {

constexpr auto kRules = std::to_array<Rule>({
    {.name = "anthropic.call_needs_result",
     .text =
         "Each `tool_use`, also of parallel calls, has its `tool_result` in the next user turn.",
     .source = "https://github.com/anthropics/claude-code/issues/8210"},
    {.name = "anthropic.result_needs_call",
     .text = "A `tool_result` has a `tool_use` with its id.",
     .source = "https://github.com/anthropics/claude-code/issues/18947"},
    {.name = "anthropic.result_follows_call",
     .text = "The call is in the turn just before its result.",
     .source = "https://github.com/anthropics/claude-code/issues/18947"},
    {.name = "anthropic.results_first",
     .text = "In the turn after calls, the results come before any other block.",
     .source = "https://github.com/apify/tester-mcp-client/issues/12"},
    {.name = "anthropic.unique_call_ids",
     .text = "No two `tool_use` blocks share an id.",
     .source = "https://github.com/anthropics/claude-code/issues/20901"},
    {.name = "anthropic.one_result",
     .text = "A call has only one result.",
     .source = "https://dev-error-db.com/errors/"
               "anthropic-api-http-400-each-tool-use-must-have-a-single-result-found-multiple-tool-"
               "result-blocks-with-id/"},
    {.name = "anthropic.tool_name_pattern",
     .text = "A tool's name has only letters, digits, `_` and `-`.",
     .source = "https://github.com/home-assistant/core/issues/147760"},
    {.name = "anthropic.tool_name_length",
     .text = "A tool's name has at most 128 characters.",
     .source = "https://github.com/anthropics/claude-code/issues/96152"},
    {.name = "anthropic.unique_tool_names",
     .text = "No two tools share a name.",
     .source = "https://github.com/eclipse-theia/theia/issues/16122"},
    {.name = "anthropic.schema_top_level",
     .text = "A tool's schema has no `oneOf`, `anyOf` or `allOf` at its top.",
     .source = "https://github.com/anthropics/claude-code/issues/40075"},
    {.name = "anthropic.schema_valid",
     .text = "A tool's schema is valid JSON Schema 2020-12.",
     .source = "https://github.com/anthropics/claude-code/issues/7365"},
    {.name = "anthropic.call_id_pattern",
     .text = "A call's id has only letters, digits, `_` and `-`.",
     .source = "https://github.com/maximhq/bifrost/issues/5097"},
    {.name = "anthropic.text_not_empty",
     .text = "A text block is not empty.",
     .source = "https://github.com/anthropics/claude-code/issues/49171"},
    {.name = "anthropic.text_not_blank",
     .text = "A text block is more than white space.",
     .source = "https://github.com/home-assistant/core/issues/175637"},
    {.name = "anthropic.content_not_empty",
     .text = "A message has content, unless it is the last one and the assistant's.",
     .source = "https://github.com/microsoft/autogen/issues/6083"},
    {.name = "anthropic.messages_not_empty",
     .text = "There is at least one message.",
     .source = "https://portkey.ai/error-library/input-validation-error-10154"},
    {.name = "anthropic.max_tokens_required",
     .text = "The request has `max_tokens`.",
     .source = "https://github.com/anthropics/anthropic-sdk-typescript"},
    {.name = "anthropic.thinking_budget",
     .text = "`thinking.budget_tokens` is below `max_tokens`, unless thinking is interleaved.",
     .source = "https://github.com/ProfSynapse/nexus/issues/17"},
    {.name = "anthropic.cache_marks",
     .text =
         "At most four blocks of the tools, the system text and the messages have `cache_control`.",
     .source = "https://github.com/tghamm/Anthropic.SDK/issues/50"},
    {.name = "anthropic.whole_surrogates",
     .text = "No string holds half of a surrogate pair.",
     .source = "https://github.com/anthropics/claude-code/issues/3277"},
    {.name = "anthropic.thinking_signature",
     .text = "A `thinking` block comes back with the text and signature that were sent.",
     .source = "https://github.com/anthropics/anthropic-sdk-python/issues/1598"},
    {.name = "anthropic.no_prefill",
     .text = "On models without prefill, the last message is not the assistant's.",
     .source = "https://platform.claude.com/docs/en/api/errors#prefill-not-supported",
     .by_default = false},
    {.name = "chat.call_needs_result",
     .text = "Each of an assistant's `tool_calls` is followed by its `tool` message.",
     .source = "https://github.com/RamiAwar/dataline/issues/172"},
    {.name = "chat.results_first",
     .text = "Nothing stands between the calls and their `tool` messages.",
     .source = "https://github.com/sdcb/chats/pull/132"},
    {.name = "chat.result_needs_call",
     .text = "A `tool` message answers a call before it.",
     .source = "https://github.com/run-llama/llama_index/issues/10493"},
    {.name = "chat.tool_name_pattern",
     .text = "A tool's name has only letters, digits, `_` and `-`.",
     .source = "https://github.com/brekkylab/ailoy/pull/109",
     .code = "invalid_value"},
    {.name = "chat.tool_name_length",
     .text = "A tool's name has at most 64 characters.",
     .source = "https://github.com/tadata-org/fastapi_mcp/issues/161"},
    {.name = "chat.tool_count",
     .text = "There are at most 128 tools.",
     .source = "https://github.com/musistudio/claude-code-router/issues/686",
     .code = "array_above_max_length"},
    {.name = "chat.schema_array_items",
     .text = "An array in a tool's schema has `items`.",
     .source = "https://github.com/modelscope/ms-agent/pull/610",
     .code = "invalid_function_parameters"},
    {.name = "chat.schema_top_level",
     .text = "A tool's schema is of type `object`, with no `oneOf`, `anyOf`, `allOf`, `enum` or "
             "`not` at its top.",
     .source = "https://github.com/nspady/google-calendar-mcp/issues/39",
     .code = "invalid_function_parameters"},
    {.name = "chat.strict_closed_objects",
     .text = "With `strict`, each object has `additionalProperties: false`.",
     .source = "https://github.com/spring-projects/spring-ai/pull/6865"},
    {.name = "chat.strict_all_required",
     .text = "With `strict`, `required` lists each property.",
     .source = "https://github.com/spring-projects/spring-ai/pull/6865"},
    {.name = "chat.calls_not_empty",
     .text = "`tool_calls`, if present, is not empty.",
     .source = "https://github.com/openai/openai-python/issues/2061",
     .code = "empty_array"},
    {.name = "chat.messages_not_empty",
     .text = "There is at least one message.",
     .source = "https://github.com/CopilotKit/CopilotKit/issues/529",
     .code = "empty_array"},
    {.name = "chat.call_name_pattern",
     .text = "A past call's name is not empty, and has only letters, digits, `_` and `-`.",
     .source = "https://github.com/mcp-use/mcp-use/pull/94",
     .code = "invalid_value"},
    {.name = "chat.call_id_length",
     .text = "On some models, a call's id has at most 40 characters.",
     .source = "https://github.com/vercel/ai/issues/8132",
     .by_default = false},
    {.name = "responses.call_needs_result",
     .text = "Each call has its output.",
     .source = "https://github.com/openai/codex/issues/620"},
    {.name = "responses.result_needs_call",
     .text = "Each output has its call.",
     .source = "https://github.com/continuedev/continue/issues/10092"},
    {.name = "responses.unique_item_ids",
     .text = "No two input items share an `id`.",
     .source = "https://github.com/earendil-works/pi/issues/5165"},
    {.name = "responses.tool_name_pattern",
     .text = "A tool's name has only letters, digits, `_` and `-`.",
     .source = "https://github.com/openai/codex/issues/8174",
     .code = "invalid_value"},
    {.name = "responses.call_id_length",
     .text = "A `call_id` has at most 64 characters.",
     .source = "https://github.com/AnswerDotAI/fastllm/issues/45",
     .code = "string_above_max_length"},
    {.name = "responses.reasoning_needs_item",
     .text = "A stored `reasoning` item is followed by the item that it came with.",
     .source = "https://github.com/continuedev/continue/issues/8933"},
    {.name = "responses.reasoning_encrypted",
     .text = "With `store: false`, a `reasoning` item that has an id has `encrypted_content` too.",
     .source = "https://github.com/vercel/ai/issues/7543",
     .status = 404},
    {.name = "responses.encrypted_content_intact",
     .text = "The `encrypted_content` of a `reasoning` item comes back as it was sent.",
     .source = "https://platform.openai.com/docs/guides/reasoning",
     .code = "invalid_encrypted_content"},
    {.name = "responses.previous_response",
     .text = "`previous_response_id` names a response that was given and kept.",
     .source = "https://github.com/maximhq/bifrost/issues/2441",
     .code = "previous_response_not_found"},
    {.name = "gemini.result_count",
     .text = "The turn after calls has as many `functionResponse` parts as there were calls.",
     .source = "https://github.com/google-gemini/gemini-cli/issues/16984"},
    {.name = "gemini.result_needs_call",
     .text = "A `functionResponse` has a call before it.",
     .source = "https://github.com/BerriAI/litellm/issues/26755"},
    {.name = "gemini.result_follows_call",
     .text = "The turn with the results comes right after the turn with the calls.",
     .source = "https://github.com/langchain-ai/langchain/issues/27799"},
    {.name = "gemini.call_follows_user",
     .text = "A turn with calls comes right after a user turn or a turn with results.",
     .source = "https://github.com/google-gemini/gemini-cli/issues/11814"},
    {.name = "gemini.tool_name_pattern",
     .text = "A tool's name starts with a letter or `_`, and goes on with letters, digits, `_`, "
             "`.`, `:` and `-`.",
     .source = "https://github.com/google-gemini/gemini-cli/issues/6704"},
    {.name = "gemini.unique_tool_names",
     .text = "No two function declarations share a name.",
     .source = "https://github.com/googleapis/dotnet-genai/issues/189"},
    {.name = "gemini.schema_keywords",
     .text =
         "`parameters` has no `$schema`, `additionalProperties`, `const` or `exclusiveMinimum`.",
     .source = "https://github.com/openswarm-ai/openswarm/issues/24"},
    {.name = "gemini.schema_single_type",
     .text = "In `parameters`, `type` is not a list.",
     .source = "https://github.com/zed-industries/zed/issues/53919"},
    {.name = "gemini.parts_not_empty",
     .text = "`parts` is not empty.",
     .source = "https://github.com/vercel/ai/issues/3775"},
    {.name = "gemini.thought_signature",
     .text = "From Gemini 3 on, a call of the current turn comes back with its `thoughtSignature`.",
     .source = "https://ai.google.dev/gemini-api/docs/thought-signatures"},
});

}  // namespace

std::string_view Rule::provider() const {
  if (name.starts_with("anthropic.")) return "Anthropic";
  if (name.starts_with("gemini.")) return "Gemini";
  return name.starts_with("chat.") ? "OpenAI Chat Completions" : "OpenAI Responses";
}

std::string RuleTables() {
  std::string text;
  std::string_view provider;
  for (const Rule& rule : kRules) {
    if (std::exchange(provider, rule.provider()) != rule.provider()) {
      text += fmt::format("{}## {}\n\n| Name | Rule | Answer | Source |\n|---|---|---|---|\n",
                          text.empty() ? "" : "\n", provider);
    }
    const std::string_view host = rule.source.substr(rule.source.find("//") + 2);
    text += fmt::format("| `{}` | {}{} | {}{} | [{}]({}) |\n", rule.name, rule.text,
                        rule.by_default ? "" : " **Off by default.**", rule.status,
                        rule.code.empty() ? "" : fmt::format(" `{}`", rule.code),
                        host.substr(0, host.find('/')), rule.source);
  }
  return text;
}

std::span<const Rule> AllRules() { return kRules; }

const Rule& RuleNamed(std::string_view name) {
  const auto found = std::ranges::find(kRules, name, &Rule::name);
  if (found != kRules.end()) return *found;
  const std::string hint = DidYouMean(name, RuleNames());
  throw InputError(fmt::format("there is no provider rule {}{}", Dump(Excerpt(name)),
                               hint.empty() ? "; `qa-mock rules` lists them" : hint));
}

std::vector<std::string> RuleNames() {
  std::vector<std::string> names;
  names.reserve(kRules.size());
  for (const Rule& rule : kRules) names.emplace_back(rule.name);
  return names;
}

void CheckRuleName(const std::string& name) { RuleNamed(name); }

}  // namespace qa::mock
