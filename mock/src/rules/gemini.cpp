// What Gemini refuses in the contents of a request.
#include <algorithm>
#include <set>

#include "dialect/fields.h"
#include "dialect/seal.h"
#include "rules/breaches.h"

namespace qa::mock {
namespace {

const Json& CallIn(const Json& part) { return EitherField(part, "functionCall", "function_call"); }

// Clients keep a streamed reply as one content for each chunk, so the model's are joined.
struct GeminiTurn {
  std::size_t index = 0;  // Of its first content.
  bool by_model = false;
  std::vector<const Json*> calls;  // The parts.
  std::vector<const Json*> results;

  const std::string& first_call() const { return StringField(CallIn(*calls.front()), "name"); }
};

std::vector<GeminiTurn> TurnsOf(std::span<const Json> contents, Breaches& found) {
  std::vector<GeminiTurn> turns;
  for (std::size_t index = 0; index < contents.size(); ++index) {
    const bool by_model = StringField(contents[index], "role") == "model";
    if (turns.empty() || !by_model || !turns.back().by_model) turns.push_back({index, by_model});
    const std::span<const Json> parts = AsList(Field(contents[index], "parts"));
    if (parts.empty()) found.add("gemini.parts_not_empty", "contents[{}] has no parts", index);
    for (const Json& part : parts) {
      const Json& result = EitherField(part, "functionResponse", "function_response");
      if (CallIn(part).is_object()) turns.back().calls.push_back(&part);
      if (result.is_object()) turns.back().results.push_back(&result);
    }
  }
  return turns;
}

void CheckResultsOf(const std::vector<GeminiTurn>& turns, Breaches& found) {
  std::set<std::string_view> names;
  std::set<std::string_view> ids;
  for (std::size_t at = 0; at < turns.size(); ++at) {
    for (const Json* result : turns[at].results) {
      const std::string& name = StringField(*result, "name");
      const std::string& id = StringField(*result, "id");
      if (id.empty() || ids.contains("") ? !names.contains(name) : !ids.contains(id)) {
        found.add("gemini.result_needs_call",
                  "a tool result in contents[{}] has the name or id {}, which no earlier call has",
                  turns[at].index, Quoted(id.empty() ? name : id));
      } else if (turns[at - 1].calls.empty()) {
        found.add("gemini.result_follows_call",
                  "contents[{}] has a result of the tool {}, and the turn before it has no call",
                  turns[at].index, Quoted(name));
      }
    }
    for (const Json* part : turns[at].calls) {
      names.insert(StringField(CallIn(*part), "name"));
      ids.insert(StringField(CallIn(*part), "id"));
    }
  }
}

void CheckCallsOf(const std::vector<GeminiTurn>& turns, Breaches& found) {
  for (std::size_t at = 0; at < turns.size(); ++at) {
    const GeminiTurn& turn = turns[at];
    if (turn.calls.empty()) continue;
    if (at == 0)
      found.add("gemini.call_follows_user", "the history opens with a call of the tool {}",
                Quoted(turn.first_call()));
    // Results that only come late break another rule.
    std::size_t next = at + 1;
    while (next < turns.size() && turns[next].results.empty() && turns[next].calls.empty()) ++next;
    const std::size_t results = next < turns.size() ? turns[next].results.size() : 0;
    if (results == turn.calls.size()) continue;
    found.add("gemini.result_count",
              "contents[{}] makes {} calls, the first of the tool {}, and gets {} results",
              turn.index, turn.calls.size(), Quoted(turn.first_call()), results);
  }
}

bool IsSigned(const Json& part) {
  // Google documents these for calls that no Gemini model made. Some clients encode them.
  static const std::set<std::string_view> kStandIns = {
      "skip_thought_signature_validator",
      "c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I=", "context_engineering_is_the_way_to_go",
      "Y29udGV4dF9lbmdpbmVlcmluZ19pc190aGVfd2F5X3RvX2dv"};
  const std::string signature = TextOf(EitherField(part, "thoughtSignature", "thought_signature"));
  return signature == Seal(StringField(CallIn(part), "name")) || kStandIns.contains(signature);
}

// The current turn began with the last prompt. Of parallel calls only the first is signed.
void CheckSignatures(const std::vector<GeminiTurn>& turns, Breaches& found) {
  for (auto turn = turns.rbegin();
       turn != turns.rend() && (turn->by_model || !turn->results.empty()); ++turn) {
    if (turn->calls.empty() || IsSigned(*turn->calls.front())) continue;
    found.add("gemini.thought_signature",
              "in contents[{}], the call of the tool {} lacks the signature that it came with",
              turn->index, Quoted(turn->first_call()));
  }
}

}  // namespace

void CheckGemini(const Wire& wire, Breaches& found) {
  const std::vector<GeminiTurn> turns = TurnsOf(AsList(Field(wire.body.json, "contents")), found);
  CheckCallsOf(turns, found);
  CheckResultsOf(turns, found);
  if (wire.issued != nullptr && SignsCalls(wire.request.model)) CheckSignatures(turns, found);
}

}  // namespace qa::mock
