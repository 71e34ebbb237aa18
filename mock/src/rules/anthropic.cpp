// What Anthropic refuses in the messages of a request.
#include <map>

#include "base/text.h"
#include "dialect/fields.h"
#include "dialect/seal.h"
#include "rules/breaches.h"

namespace qa::mock {
namespace {

struct Block {
  const Json& json;
  std::size_t message;  // Its index.
  std::size_t turn;     // Messages of one role in a row are one turn.

  bool is(std::string_view type) const { return StringField(json, "type") == type; }
};

// Content that is a string is one block. System entries stand outside the turns.
std::vector<Block> BlocksOf(const Json::array_t& messages) {
  std::vector<Block> blocks;
  std::size_t turn = 0;
  std::string_view last_role;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const std::string& role = StringField(messages[index], "role");
    if (role == "system") continue;
    if (std::exchange(last_role, role) != role) ++turn;
    const Json& content = Field(messages[index], "content");
    if (content.is_string()) blocks.push_back({content, index, turn});
    for (const Json& block : AsList(content)) blocks.push_back({block, index, turn});
  }
  return blocks;
}

void CheckPairs(const std::vector<Block>& blocks, Breaches& found) {
  struct Use {
    const Block* call;
    bool answered = false;
  };
  std::map<std::string_view, Use> uses;
  std::size_t turn_with_other_block = 0;
  for (const Block& block : blocks) {
    if (block.is("tool_use")) {
      const std::string& id = StringField(block.json, "id");
      if (!IsWord(id))
        found.add("anthropic.call_id_pattern", "a call in messages[{}] has the id {}",
                  block.message, Quoted(id));
      if (uses.insert_or_assign(id, Use{&block}).second) continue;
      found.add("anthropic.unique_call_ids",
                "a call in messages[{}] has the id {} of an earlier one", block.message,
                Quoted(id));
    }
    if (!block.is("tool_result")) {
      turn_with_other_block = block.turn;
      continue;
    }
    const std::string& id = StringField(block.json, "tool_use_id");
    const auto use = uses.find(id);
    if (use == uses.end()) {
      found.add("anthropic.result_needs_call",
                "a tool result in messages[{}] has the id {}, which no earlier call has",
                block.message, Quoted(id));
    } else if (std::exchange(use->second.answered, true)) {
      found.add("anthropic.one_result", "messages[{}] has a second result of the call {}",
                block.message, Quoted(id));
    } else if (use->second.call->turn + 1 != block.turn) {
      found.add("anthropic.result_follows_call", "messages[{}] answers the call {} of messages[{}]",
                block.message, Quoted(id), use->second.call->message);
    } else if (turn_with_other_block == block.turn) {
      found.add("anthropic.results_first",
                "in messages[{}], the result of the call {} comes after another block",
                block.message, Quoted(id));
    }
  }
  for (const auto& [id, use] : uses) {
    if (use.answered) continue;
    found.add("anthropic.call_needs_result",
              "the call {} of the tool {} in messages[{}] has no result", Quoted(id),
              Quoted(StringField(use.call->json, "name")), use.call->message);
  }
}

void CheckTextBlocks(const Json& content, const std::function<std::string()>& place,
                     Breaches& found) {
  for (const Json& block : AsList(content)) {
    if (StringField(block, "type") != "text") continue;
    const std::string& text = StringField(block, "text");
    if (!Trimmed(text).empty()) continue;
    found.add(text.empty() ? "anthropic.text_not_empty" : "anthropic.text_not_blank",
              "{} has the text block {}", place(), Quoted(text));
  }
}

void CheckContents(const Json::array_t& messages, Breaches& found) {
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Json& content = Field(messages[index], "content");
    const bool prefill =
        index + 1 == messages.size() && StringField(messages[index], "role") == "assistant";
    const std::string& text = StringField(messages[index], "content");
    if (prefill) found.add("anthropic.no_prefill", "messages[{}] is the assistant's", index);
    const bool changes_settings = messages[index].contains("output_config");
    if (!prefill && !changes_settings && text.empty() && AsList(content).empty()) {
      found.add("anthropic.content_not_empty", "messages[{}] is empty", index);
    }
    if (!text.empty() && Trimmed(text).empty())
      found.add("anthropic.text_not_blank", "messages[{}] is {}", index, Quoted(text));
    CheckTextBlocks(
        content, [index] { return fmt::format("messages[{}]", index); }, found);
  }
}

int CacheMarks(const Json& blocks) {
  int marks = 0;
  for (const Json& block : AsList(blocks)) {
    marks +=
        (Field(block, "cache_control").is_object() ? 1 : 0) + CacheMarks(Field(block, "content"));
  }
  return marks;
}

void CheckSettings(const Wire& wire, Breaches& found) {
  constexpr int kMostMarks = 4;
  const Json& body = wire.body.json;
  const Json& most = Field(body, "max_tokens");
  const Json& budget = Field(Field(body, "thinking"), "budget_tokens");
  if (!most.is_number()) {
    found.add("anthropic.max_tokens_required", "\"max_tokens\" is missing");
  } else if (budget.is_number() && budget >= most &&
             wire.request.header("anthropic-beta").find("interleaved-thinking") ==
                 std::string::npos) {
    found.add("anthropic.thinking_budget", "the budget is {} and \"max_tokens\" is {}",
              Dump(budget), Dump(most));
  }
  const int marks = CacheMarks(Field(body, "tools")) + CacheMarks(Field(body, "system")) +
                    CacheMarks(Field(body, "messages"));
  if (marks > kMostMarks)
    found.add("anthropic.cache_marks", "{} blocks have \"cache_control\"", marks);
  if (wire.body.half_surrogate)
    found.add("anthropic.whole_surrogates",
              "a string was cut in the middle of a character, such as an emoji");
}

}  // namespace

void CheckAnthropic(const Wire& wire, Breaches& found) {
  const Json::array_t& messages = ArrayField(wire.body.json, "messages");
  const std::vector<Block> blocks = BlocksOf(messages);
  if (messages.empty()) found.add("anthropic.messages_not_empty", "\"messages\" is empty");
  CheckSettings(wire, found);
  CheckPairs(blocks, found);
  CheckContents(messages, found);
  CheckTextBlocks(
      Field(wire.body.json, "system"), [] { return "the system text"; }, found);
  for (const Block& block : blocks) {
    if (wire.issued == nullptr || !block.is("thinking") ||
        StringField(block.json, "signature") == Seal(Dump(Field(block.json, "thinking"))))
      continue;
    found.add("anthropic.thinking_signature",
              "in messages[{}], the signature does not go with the thinking {}", block.message,
              Quoted(StringField(block.json, "thinking")));
  }
}

}  // namespace qa::mock
