#include <semaphore>
#include <stdexcept>
#include <tuple>

#include "base/absence.h"
#include "mock/served.h"
#include "qa/json_pattern.h"
#include "qa/mock/internal/hooks.h"

namespace qa::mock {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Steps : public Served {
 protected:
  std::string replies(int count) {
    std::string all;
    while (count-- > 0) all += chat("hi") + " ";
    return all;
  }

  Conversation& model_ = provider_.conversation("main");
};

Step Counting(const std::string& word, int count) {
  return Dialogue([=](const Request&, int replies) {
    return replies < count ? std::optional(Say(word + std::to_string(replies))) : std::nullopt;
  });
}

TEST_F(Steps, AStepThatThrowsBlamesTheScriptUnlessItBlamesTheAgent) {
  model_.then(Compute([](const Request& request) -> Step {
    if (request.mentions("slip")) throw std::out_of_range("a slip");
    throw UnexpectedRequest("it has no id");
  }));
  EXPECT_THAT(chat("slip"), HasSubstr("a slip"));
  EXPECT_THAT(chat("hi"), HasSubstr("it has no id"));
  EXPECT_THAT(blames(), ElementsAre(Blame::kScript, Blame::kAgent));
}

TEST_F(Steps, WrongArgumentsBlameTheScriptAndAMissingToolTheAgent) {
  model_.then(Call("a", {{"n", "x"}})).then(Call("b"));
  const char* body =
      R"({"input": "hi", "tools": [{"type": "function", "name": "a", "parameters": {"properties": {"n": {"type": "number"}}}}]})";
  ask(kResponsesPath, body);
  ask(kResponsesPath, body);
  EXPECT_THAT(blames(), ElementsAre(Blame::kScript, Blame::kAgent));
}

TEST_F(Steps, UntilStopsAtAHundredRepliesAndSaysWhatNeverCame) {
  model_.then(Say("wait").until(Mentions("ready")));
  replies(kMostReplies);
  EXPECT_THAT(blames(), IsEmpty());
  EXPECT_THAT(chat("hi"), HasSubstr(R"(never came: request mentions "ready")"));
  EXPECT_THAT(blames(), ElementsAre(Blame::kAgent));
}

TEST_F(Steps, UntilTakesAnotherCapAndItsConditionMayComeLast) {
  model_.then(Say("a").until(Mentions("ready"), 2)).then(Say("b").until(Mentions("never"), 1));
  EXPECT_EQ(replies(2), "a a ");
  EXPECT_EQ(chat("ready"), "b");
  EXPECT_THAT(chat("hi"), HasSubstr("answered 1 requests with step 2"));
  EXPECT_THROW(Say("").until(AnyRequest(), 0), std::invalid_argument);
}

TEST_F(Steps, ADialogueAnswersUntilItEndsAndItsModifiersApplyOnce) {
  Gate& gate = provider_.gate("open");
  gate.open();
  model_.then(Counting("none", 0)).then(Counting("a", 2).after(gate)).then(Say("end"));
  EXPECT_EQ(replies(3), "a0 a1 end ");
  EXPECT_EQ(gate.arrivals(), 1);
  EXPECT_TRUE(model_.finished());
}

TEST_F(Steps, DialoguesRunSideBySideNestAndRepeat) {
  model_.then(Batch({Counting("a", 1), Say("-"), Counting("b", 2)}))
      .then(Dialogue([](const Request&, int replies) {
        return replies < 2 ? std::optional(Counting("c", 2)) : std::nullopt;
      }))
      .then(Counting("d", 2).until(Mentions("ready")))
      .then(Say("end"));
  EXPECT_EQ(replies(9), "a0-b0 b1 c0 c1 c0 c1 d0 d1 d0 ");
  EXPECT_EQ(chat("ready"), "end");
}

TEST_F(Steps, AnEndlessDialogueIsAViolation) {
  model_.then(Counting("a", 1000));
  replies(kMostReplies);
  EXPECT_THAT(chat("hi"), HasSubstr("has not ended after 100 replies"));
  EXPECT_THAT(blames(), ElementsAre(Blame::kAgent));
}

TEST_F(Steps, TheLastRequestOfNoneIsAnAbsence) {
  Absences().clear();
  model_.then(Say("a")).last_request();
  chat("hi");
  model_.last_request();
  EXPECT_THAT(Absences(), ElementsAre(R"(the conversation "main" got no request)"));
  Absences().clear();
  std::ignore = provider_.conversation("unreached").tool_results();
  EXPECT_THAT(Absences(), ElementsAre(R"(the conversation "unreached" got no request)"));
}

TEST_F(Steps, OnlyAnAllowedProbeIsAnswered) {
  provider_.allow_probe("head", "/api/hello");
  EXPECT_EQ(ask("/api/hello?x=1", "", "HEAD").status, 200);
  EXPECT_THAT(blames(), IsEmpty());
  EXPECT_EQ(ask("/api/hello", "", "GET").status, 404);
  EXPECT_THROW(provider_.allow_probe("HEAD", "api"), InputError);
}

TEST_F(Steps, AMisspeltRuleIsRefusedWithTheNearest) {
  EXPECT_THAT([&] { provider_.waive("chat.tool_name_patern"); },
              testing::ThrowsMessage<InputError>(HasSubstr(R"("chat.tool_name_pattern"?)")));
}

TEST_F(Steps, TheFrameworkCanAlterAReply) {
  model_.then(Say("a")).then(Say("b"));
  internal::AlterReplies(provider_, [](const internal::ReplyPlace& place) {
    return place.step == 2 ? internal::Alteration::kReplaced : internal::Alteration::kNone;
  });
  EXPECT_EQ(replies(2), "a an altered reply ");
}

TEST_F(Steps, NoReplyGoesAgainstTheToolChoice) {
  const std::string openai =
      R"("tools": [{"type": "function", "name": "a", "function": {"name": "a"}}], "input": "hi", "messages": [{"role": "user", "content": "hi"}])";
  const std::string anthropic =
      R"("max_tokens": 9, "tools": [{"name": "a"}], "messages": [{"role": "user", "content": "hi"}])";
  const std::string gemini =
      R"("tools": {"functionDeclarations": {"name": "a"}}, "contents": {"parts": {"text": "hi"}})";
  // The path, the body, its choice, and whether a call of "a" and a text can answer it.
  const std::vector<std::tuple<const char*, std::string, const char*, bool, bool>> cases = {
      {kChatPath, openai, R"("tool_choice": "none")", false, true},
      {kChatPath, openai, R"("tool_choice": {"type": "function", "function": {"name": "a"}})", true,
       false},
      {kResponsesPath, openai, R"("tool_choice": "required")", true, false},
      {kResponsesPath, openai,
       R"("tool_choice": {"type": "allowed_tools", "mode": "auto", "tools": [{"type": "function", "name": "b"}]})",
       false, true},
      {kAnthropicPath, anthropic, R"("tool_choice": {"type": "none"})", false, true},
      {kAnthropicPath, anthropic, R"("tool_choice": {"type": "tool", "name": "b"})", false, false},
      {kGeminiPath, gemini, R"("toolConfig": {"functionCallingConfig": {"mode": "NONE"}})", false,
       true},
      {kGeminiPath, gemini, R"("tool_config": {"function_calling_config": {"mode": "ANY"}})", true,
       false}};
  for (const auto& [path, rest, choice, calls, says] : cases) {
    model_.then(Call("a")).then(Say("text"));
    const std::string body = "{" + rest + ", " + choice + "}";
    EXPECT_EQ(ask(path, body).status, calls ? 200 : 400) << choice;
    EXPECT_EQ(ask(path, body).status, says ? 200 : 400) << choice;
  }
}

TEST_F(Steps, TheProvidersOwnToolsTakeOnlyTheirOwnArguments) {
  for (const char* name : {"free", "shell", "apply_patch", "web_search"}) {
    model_.then(Call(name, {{"wrong", 1}}));
    ask(kResponsesPath,
        R"({"input": "hi", "tools": [{"type": "custom", "name": "free"}, {"type": "shell"}, {"type": "apply_patch"}, {"type": "web_search"}]})");
  }
  EXPECT_EQ(blames(), std::vector(4, Blame::kScript));
}

TEST_F(Steps, ResultsWithoutIdsAreEachKeptOnce) {
  const auto history = [](const std::string& result) {
    return R"({"tools": {"functionDeclarations": {"name": "a"}}, "contents": [{"parts": {"text": "hi"}})" +
           (result.empty() ? ""
                           : R"(, {"role": "model", "parts": {"functionCall": {"name": "a"}}},
              {"parts": {"functionResponse": {"name": "a", "response": {"output": ")" +
                                 result + R"("}}}})") +
           "]}";
  };
  for (const char* result : {"one", "two", "two"}) {
    model_.then(Call("a")).then(HttpError(503, "again")).then(Say("done"));
    for (const char* sent : {"", result, result}) ask(kGeminiPath, history(sent));
  }
  EXPECT_THAT(model_.tool_results(), ElementsAre("one", "two", "two"));
}

TEST_F(Steps, ACompactionIsAnsweredByAStepAndItsSummaryComesBack) {
  model_.then(Say("the summary")).then(Say("ok"));
  const Json compacted = ask("/v1/responses/compact", R"({"input": "hi"})").body;
  EXPECT_TRUE(model_.last_request().compaction);
  EXPECT_EQ(compacted["object"], "response.compaction");
  ask(kResponsesPath, Dump({{"input", compacted["output"]}}));
  EXPECT_THAT(model_.last_request().prompts(), ElementsAre("hi", "the summary"));
}

TEST_F(Steps, ATriggerAmongTheItemsAsksForACompactionToo) {
  model_.then(Say("the summary"));
  const Json output =
      ask(kResponsesPath,
          R"({"input": [{"role": "user", "content": "hi"}, {"type": "compaction_trigger"}]})")
          .body["output"];
  EXPECT_TRUE(model_.last_request().compaction);
  EXPECT_EQ(
      Misfit(output, Json::array({{{"type", "compaction"}, {"encrypted_content", "the summary"}}})),
      "");
}

TEST_F(Steps, WhatAStrictSchemaLetsBeNullIsSentAsNull) {
  const Json arguments = {{"edits", Json::array({{{"old", "a"}}})}};
  const std::string request = R"({"max_tokens": 9, "messages": [{"role": "user", "content": "hi"}],
    "tools": [{"name": "edit", "input_schema": {"type": "object", "required": ["edits", "limit"], "properties": {
      "limit": {"anyOf": [{"type": "number"}, {"type": "null"}]}, "spare": {"type": ["string", "null"]},
      "edits": {"type": "array", "items": {"required": ["old", "all"], "properties": {"all": {"type": ["boolean", "null"]}}}}}}}]})";
  model_.then(Call("edit", arguments)).then(Call("edit", arguments).unchecked());
  EXPECT_EQ(ask(kAnthropicPath, request).body["content"][0]["input"],
            Json::parse(R"({"edits": [{"old": "a", "all": null}], "limit": null})"));
  EXPECT_EQ(ask(kAnthropicPath, request).body["content"][0]["input"], arguments);
}

TEST(Held, CountsRepliesAtGatesAndStalledOnesWhileTheirClientsStay) {
  std::counting_semaphore<> changes(0);
  Provider provider({.on_journal = [&](const JournalEntry& entry) {
    if (entry.kind != "request") changes.release();
  }});
  provider.conversation("main")
      .then(Say("a").after(provider.gate("g")))
      .then(Say("b").with_fault(Fault::kStallInBody));
  const auto held_after_a_change = [&] {
    return changes.try_acquire_for(std::chrono::seconds(30)) ? provider.held() : -1;
  };
  Descriptor gated = Send(provider, kResponsesPath, R"({"input": "hi"})");
  EXPECT_EQ(held_after_a_change(), 1);
  Descriptor stalled = Send(provider, kResponsesPath, R"({"input": "hi"})");
  EXPECT_EQ(held_after_a_change(), 2);
  stalled = {};
  EXPECT_EQ(held_after_a_change(), 1);
  gated = {};
  EXPECT_EQ(held_after_a_change(), 0);
}

TEST_F(Steps, EachKindOfToolIsCalledInItsOwnItem) {
  model_.then(
      Batch({Call("tool_search", {{"query", "q"}}), Call("free", "{}"),
             Call("shell", {{"commands", {"ls"}}}), Call("local_shell", {{"command", {"ls"}}}),
             Call("apply_patch", {{"type", "delete_file"}, {"path", "a"}})}));
  const Answer answer = ask(
      kResponsesPath, R"({"input": "hi", "tools": [{"type": "tool_search", "execution": "client"},
    {"type": "custom", "name": "free"}, {"type": "shell"}, {"type": "local_shell"}, {"type": "apply_patch"}]})");
  EXPECT_EQ(Misfit(answer.body, Json::parse(R"({"output": [
    {"type": "tool_search_call", "execution": "client", "arguments": {"query": "q"}},
    {"type": "custom_tool_call", "name": "free", "input": "{}"},
    {"type": "shell_call", "action": {"commands": ["ls"]}},
    {"type": "local_shell_call", "action": {"type": "exec", "command": ["ls"]}},
    {"type": "apply_patch_call", "operation": {"path": "a"}}]})")),
            "");
}

}  // namespace
}  // namespace qa::mock
