// Each rule of the real providers, with a request that breaks it and a like one that does not.
#include "qa/mock/rules.h"

#include <algorithm>

#include <fmt/core.h>

#include "mock/served.h"
#include "qa/json_pattern.h"
#include "rules/catalog.h"

namespace qa::mock {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct Case {
  std::string rule;
  Json bad;
  Json good;
  std::string named;  // What the message must name.
};

void PrintTo(const Case& one, std::ostream* out) { *out << one.rule; }

Json List(const std::vector<Json>& elements) { return elements; }
Json With(Json object, const Json& more) {
  object.update(more);
  return object;
}
Json Said(const char* role, const Json& content) { return {{"role", role}, {"content", content}}; }
Json Hello() { return Said("user", "hello"); }
Json Schema(const char* property = R"({"type": "string"})") {
  return {{"type", "object"}, {"properties", {{"word", Json::parse(property)}}}};
}
Json Topped(const char* keyword) { return With(Schema(), {{keyword, List({Schema()})}}); }
Json Union() { return Topped("anyOf"); }

std::vector<Case> AnthropicCases() {
  const auto turns = [](const std::vector<Json>& messages) {
    return Json{{"max_tokens", 2000}, {"messages", messages}};
  };
  const auto user = [](const std::vector<Json>& blocks) { return Said("user", blocks); };
  const auto model = [](const std::vector<Json>& blocks) { return Said("assistant", blocks); };
  const auto text = [](const char* words) { return Json{{"type", "text"}, {"text", words}}; };
  const auto use = [](const char* id) {
    return Json{{"type", "tool_use"}, {"id", id}, {"name", "define"}, {"input", Json::object()}};
  };
  const auto result = [](const char* id) {
    return Json{{"type", "tool_result"}, {"tool_use_id", id}};
  };
  const auto tool = [](const std::string& name, const Json& schema = Schema()) {
    return Json{{"name", name}, {"input_schema", schema}};
  };
  const Json plain = turns({Hello()});
  const auto tools = [&](const std::vector<Json>& all) { return With(plain, {{"tools", all}}); };
  const auto round = [&](const char* id) {
    return turns({Hello(), model({use(id)}), Said("system", "note"), user({result(id)})});
  };
  const auto adding = [&](const char* name) {
    const Json block = {{"type", "tool_addition"}, {"tool", {{"definition", tool(name)}}}};
    return turns({Hello(), Said("system", List({block}))});
  };
  const Json mark = {{"cache_control", {{"type", "ephemeral"}}}};
  const Json marked = With(text("a"), mark);
  const Json four = With(turns({user({marked, marked})}), {{"system", List({marked, marked})}});
  const auto budget = [&](int tokens) {
    return With(plain, {{"thinking", {{"type", "enabled"}, {"budget_tokens", tokens}}}});
  };
  return {
      {"call_needs_result", turns({Hello(), model({use("x")}), Hello()}), round("x"),
       R"("x" of the tool "define")"},
      {"call_needs_result", turns({Hello(), model({use("x"), use("y")}), user({result("x")})}),
       turns({Hello(), model({use("x")}), model({use("y")}), user({result("y")}),
              user({result("x"), text("more")})}),
       R"("y")"},
      {"result_needs_call", turns({user({result("x")})}), round("x"), "messages[0]"},
      {"result_follows_call",
       turns({Hello(), model({use("x")}), Hello(), model({text("so")}), user({result("x")})}),
       round("x"), "messages[4]"},
      {"results_first", turns({Hello(), model({use("x")}), Hello(), user({result("x")})}),
       turns({Hello(), model({use("x")}), user({result("x")}), Hello()}), "messages[3]"},
      {"unique_call_ids",
       turns({Hello(), model({use("x")}), user({result("x")}), model({use("x")}),
              user({result("x")})}),
       turns({Hello(), model({use("x")}), user({result("x")}), model({use("y")}),
              user({result("y")})}),
       "messages[3]"},
      {"one_result", turns({Hello(), model({use("x")}), user({result("x"), result("x")})}),
       round("x"), R"("x")"},
      {"tool_name_pattern", tools({tool("mcp__notes__a.b")}),
       tools({tool("a-B_1"), {{"type", "web_search_20250305"}, {"name", "web_search"}}}),
       R"(MCP server "notes")"},
      {"tool_name_length", tools({tool(std::string(129, 'w'))}),
       tools({tool(std::string(128, 'w'))}), "129"},
      {"unique_tool_names", tools({tool("a"), tool("a")}), tools({tool("a"), tool("A")}), R"("a")"},
      {"schema_top_level", tools({tool("a", Union())}),
       tools({tool("a", Schema(R"({"anyOf": [{}]})"))}), "anyOf"},
      {"schema_valid", tools({tool("a", Schema(R"({"type": "int"})"))}),
       tools({tool(
           "a",
           Schema(R"({"properties": {"type": true, "required": {}}, "default": {"type": 1}})"))}),
       "/properties/word"},
      {"schema_valid", tools({tool("a", Schema(R"({"required": true})"))}),
       tools({tool("a", Schema(R"({"required": []})"))}), "required"},
      {"schema_valid", tools({tool("a", Schema(R"({"items": [{}]})"))}),
       tools({tool("a", Schema(R"({"prefixItems": [{}]})"))}), "items"},
      {"call_id_pattern", round("x|y"), round("x-y_1"), "x|y"},
      {"text_not_empty", turns({user({text(""), text("a")})}), turns({user({text("a")})}),
       "messages[0]"},
      {"text_not_blank", With(plain, {{"system", List({text("\t\n")})}}),
       With(plain, {{"system", List({text(" a")})}}), "system"},
      {"content_not_empty", turns({Hello(), model({}), Hello()}), turns({Hello(), model({})}),
       "messages[1]"},
      {"content_not_empty", turns({Hello(), Said("system", List({}))}),
       turns({Hello(), With(Said("system", List({})), {{"output_config", {{"effort", "low"}}}})}),
       "messages[1]"},
      {"tool_name_pattern", adding("notes/search"), adding("notes_search"), "notes/search"},
      {"messages_not_empty", turns({}), turns({Hello(), Hello()}), "messages"},
      {"max_tokens_required", With(plain, {{"max_tokens", nullptr}}),
       With(plain, {{"max_tokens", 0}}), "max_tokens"},
      {"schema_top_level", tools({tool("a", Topped("oneOf"))}), tools({tool("a")}), "oneOf"},
      {"schema_top_level", tools({tool("a", Topped("allOf"))}), tools({tool("a")}), "allOf"},
      {"thinking_budget", budget(2000), budget(1999), "2000"},
      {"cache_marks", With(four, {{"tools", List({With(tool("a"), mark)})}}), four, "5 blocks"},
      {"whole_surrogates",
       R"({"max_tokens": 1, "messages": [{"role": "user", "content": "\ud83e"}]})",
       R"({"max_tokens": 1, "messages": [{"role": "user", "content": "\ud83e\udd86"}]})", "emoji"},
      {"no_prefill", turns({Hello(), Said("assistant", "So")}), plain, "messages[1]"}};
}

std::vector<Case> ChatCases() {
  const auto turns = [](const std::vector<Json>& messages) { return Json{{"messages", messages}}; };
  const auto call = [](const std::string& id, const char* name = "define") {
    return Json{
        {"id", id}, {"type", "function"}, {"function", {{"name", name}, {"arguments", "{}"}}}};
  };
  const auto model = [](const std::vector<Json>& calls) {
    return Json{{"role", "assistant"}, {"tool_calls", calls}};
  };
  const auto result = [](const std::string& id) {
    return With(Said("tool", "ok"), {{"tool_call_id", id}});
  };
  const auto tools = [&](const std::string& name, const Json& schema = Schema(),
                         bool strict = false, std::size_t count = 1) {
    const Json tool = {{"type", "function"},
                       {"function", {{"name", name}, {"parameters", schema}, {"strict", strict}}}};
    return With(turns({Hello()}), {{"tools", std::vector(count, tool)}});
  };
  const auto round = [&](const std::string& id, const char* name = "define") {
    return turns({Hello(), model({call(id, name)}), result(id)});
  };
  const Json closed = {{"additionalProperties", false}};
  const Json required = {{"required", List({"word"})}};
  const Json strict = With(With(Schema(), closed), required);
  return {
      {"call_needs_result", turns({Hello(), model({call("x"), call("y")}), result("x")}),
       turns({Hello(), model({call("x"), call("y")}), result("y"), result("x")}),
       R"("y" of the tool "define")"},
      {"results_first", turns({Hello(), model({call("x")}), Hello(), result("x")}),
       turns({Hello(), model({call("x")}), result("x"), Hello(), model({call("x")}), result("x")}),
       "messages[2]"},
      {"result_needs_call", turns({Hello(), result("x")}), round("x"), "messages[1]"},
      {"tool_name_pattern", tools("notes/search"), tools("notes-search"), "notes_search"},
      {"tool_name_length", tools(std::string(65, 'w')), tools(std::string(64, 'w')), "65"},
      {"tool_count", tools("a", Schema(), false, 129), tools("a", Schema(), false, 128), "129"},
      {"schema_array_items", tools("a", Schema(R"({"anyOf": [{"type": ["array", "null"]}]})")),
       tools("a", Schema(R"({"type": "array", "items": {}})")), "/properties/word/anyOf/0"},
      {"schema_top_level", tools("a", Union()), tools("a", Schema(R"({"enum": [1]})")), "anyOf"},
      {"schema_top_level", tools("a", Topped("oneOf")), tools("a"), "oneOf"},
      {"schema_top_level", tools("a", Topped("allOf")), tools("a"), "allOf"},
      {"schema_top_level", tools("a", Topped("enum")), tools("a"), "enum"},
      {"schema_top_level", tools("a", With(Schema(), {{"not", Schema()}})), tools("a"), "not"},
      {"result_needs_call", turns({Hello(), result("x")}),
       turns({Hello(), model({call("x")}),
              With(result("x"), {{"content", List({{{"type", "text"}, {"text", "in parts"}}})}})}),
       "messages[1]"},
      {"schema_top_level", tools("a", {{"type", "string"}}), tools("a", Json::object()), "object"},
      {"strict_closed_objects",
       tools("a", With(With(Schema(R"({"type": "object"})"), closed), required), true),
       tools("a", strict, true), "/properties/word"},
      {"strict_all_required", tools("a", With(Schema(), closed), true),
       tools("a", With(Schema(), closed)), "word"},
      {"calls_not_empty", turns({Hello(), model({}), Hello()}),
       turns({Hello(), With(Said("assistant", "so"), {{"tool_calls", nullptr}}), Hello()}),
       "messages[1]"},
      {"messages_not_empty", turns({}), turns({Said("developer", "hello")}), "messages"},
      {"call_name_pattern", round("x", "a.b"), round("x", "a_b"), "a.b"},
      {"call_name_pattern", round("x", ""), round("x"), "messages[1]"},
      {"call_id_length", round(std::string(41, 'x')), round(std::string(40, 'x')), "messages[1]"}};
}

std::vector<Case> ResponsesCases() {
  const auto items = [](const std::vector<Json>& input) { return Json{{"input", input}}; };
  const auto call = [](const std::string& id) {
    return Json{
        {"type", "function_call"}, {"call_id", id}, {"name", "define"}, {"arguments", "{}"}};
  };
  const auto output = [](const std::string& id) {
    return Json{{"type", "function_call_output"}, {"call_id", id}, {"output", "ok"}};
  };
  const auto round = [&](const std::string& id) {
    return items({Hello(), call(id), Hello(), output(id)});
  };
  const auto tools = [&](const char* name) {
    const Json tool = {{"type", "custom"}, {"name", name}};
    return With(
        items({Hello()}),
        {{"tools", List({{{"type", "namespace"}, {"name", "notes"}, {"tools", List({tool})}},
                         {{"type", "web_search"}}})}});
  };
  const auto with_id = [](const char* id) { return With(Hello(), {{"id", id}}); };
  const Json reference = {{"type", "item_reference"}, {"id", "elsewhere"}};
  const Json thought = {{"type", "reasoning"}, {"id", "rs_x"}};
  return {
      {"call_needs_result", items({Hello(), call("x")}), round("x"), R"("x" of the tool "define")"},
      {"result_needs_call", items({output("x")}),
       With(items({output("x")}), {{"conversation", {{"id", "c"}}}}), "input[0]"},
      {"result_needs_call", items({Hello(), output("x")}), items({reference, output("x")}),
       "input[1]"},
      {"unique_item_ids", items({with_id("a"), with_id("a")}), items({with_id("a"), with_id("b")}),
       "input[1]"},
      {"tool_name_pattern", tools("a b"), tools("a_b"), "notes.a b"},
      {"call_id_length", round(std::string(65, 'x')), round(std::string(64, 'x')), "input[1]"},
      {"reasoning_needs_item", items({thought, Hello()}),
       items({thought, Said("assistant", "so"), Hello()}), "rs_x"},
      {"previous_response",
       With(items({Hello()}), {{"previous_response_id", "resp_x"}}),
       {{"prompt", {{"id", "p"}}}},
       "resp_x"}};
}

std::vector<Case> GeminiCases() {
  const auto turns = [](const std::vector<Json>& contents) { return Json{{"contents", contents}}; };
  const auto user = [](const std::vector<Json>& parts) {
    return Json{{"role", "user"}, {"parts", parts}};
  };
  const auto model = [](const std::vector<Json>& parts) {
    return Json{{"role", "model"}, {"parts", parts}};
  };
  const Json text = {{"text", "hello"}};
  const Json call = {{"functionCall", {{"name", "define"}}}};
  const Json result = {{"function_response", {{"name", "define"}, {"response", Json::object()}}}};
  const Json round = turns(
      {user({text}), model({text}), model({call}), model({call}), user({result, result, text})});
  const auto tool = [](const char* name, const Json& schema = Schema(),
                       const char* key = "parameters") {
    return Json{{"name", name}, {key, schema}};
  };
  const auto tools = [&](const std::vector<Json>& all) {
    return Json{{"contents", {{"parts", text}}}, {"tools", {{"functionDeclarations", all}}}};
  };
  std::vector<Case> cases = {
      {"result_count", turns({user({text}), model({call, call}), user({result})}), round,
       "2 calls"},
      {"result_needs_call", turns({user({result})}), round, "define"},
      {"result_follows_call", turns({user({text}), model({call}), user({text}), user({result})}),
       round, "contents[3]"},
      {"call_follows_user", turns({model({call}), user({result})}),
       turns({user({text}), model({call}), user({result}), model({call}), user({result})}),
       "define"},
      {"tool_name_pattern", tools({tool("1a")}), tools({tool("_a.b:c-1")}), "1a"},
      {"tool_name_pattern", tools({tool("a/b")}), tools({tool("a.b")}), "a/b"},
      {"unique_tool_names", tools({tool("a"), tool("a")}), tools({tool("a"), tool("b")}), R"("a")"},
      {"schema_single_type", tools({tool("a", Schema(R"({"type": ["string"]})"))}),
       tools({tool("a", Schema(R"({"properties": {"const": {}, "type": {}}})"))}),
       "/properties/word"},
      {"parts_not_empty", turns({user({})}), turns({user({text})}), "contents[0]"}};
  for (const char* keyword : {"$schema", "additionalProperties", "const", "exclusiveMinimum"}) {
    const Json schema = With(Schema(), {{keyword, true}});
    cases.push_back({"schema_keywords", tools({tool("a", schema)}),
                     tools({tool("a", schema, "parametersJsonSchema")}), keyword});
  }
  return cases;
}

std::vector<Case> AllCases() {
  std::vector<Case> all;
  for (const auto& [dialect, cases] : {std::pair("anthropic.", AnthropicCases()),
                                       {"chat.", ChatCases()},
                                       {"responses.", ResponsesCases()},
                                       {"gemini.", GeminiCases()}}) {
    for (const Case& one : cases) all.emplace_back(one).rule.insert(0, dialect);
  }
  return all;
}

class Rules : public Served {
 protected:
  Answer send(const std::string& rule, const Json& body) {
    const char* path = gemini_path_;
    if (rule.starts_with("anthropic")) path = kAnthropicPath;
    if (rule.starts_with("chat")) path = kChatPath;
    if (rule.starts_with("responses")) path = kResponsesPath;
    return ask(path, body.is_string() ? body.get<std::string>() : Dump(body));
  }

  void expect_each_way(const Case& one) {
    const Rule& rule = RuleNamed(one.rule);
    model_.then(Say("passed").repeated());
    if (!rule.by_default) {
      EXPECT_EQ(send(one.rule, one.bad).status, 200);
      provider_.enforce(one.rule);
    }
    EXPECT_EQ(TextAt(send(one.rule, one.good).body, "/error/message"), "");
    EXPECT_THAT(blames(), IsEmpty());

    const Answer refusal = send(one.rule, one.bad);
    EXPECT_EQ(refusal.status, rule.status);
    EXPECT_THAT(TextAt(refusal.body, "/error/message"),
                AllOf(HasSubstr(one.rule), HasSubstr(one.named)));
    EXPECT_EQ(TextAt(refusal.body, "/error/code"), rule.code);
    EXPECT_EQ(TextAt(refusal.body, "/error/type") + TextAt(refusal.body, "/error/status"),
              one.rule.starts_with("gemini") ? "INVALID_ARGUMENT" : "invalid_request_error");
    EXPECT_THAT(blames(), ElementsAre(Blame::kAgent));

    provider_.waive(one.rule);
    EXPECT_EQ(TextAt(send(one.rule, one.bad).body, "/error/message"), "");
  }

  const char* gemini_path_ = kGeminiPath;
  Conversation& model_ = provider_.conversation("main");
};

class EachRule : public Rules, public testing::WithParamInterface<Case> {};

TEST_P(EachRule, RefusesOnlyWhatBreaksItUntilItIsWaived) { expect_each_way(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Rules, EachRule, testing::ValuesIn(AllCases()), [](const auto& each) {
  std::string name = fmt::format("{}_{}", each.param.rule, each.index);
  std::ranges::replace(name, '.', '_');
  return name;
});

TEST_F(Rules, OnlyThoseAboutWhatWasIssuedAreTestedApart) {
  std::vector<std::string> names = RuleNames();
  for (const Case& one : AllCases()) std::erase(names, one.rule);
  EXPECT_THAT(names, UnorderedElementsAre(
                         "anthropic.thinking_signature", "gemini.thought_signature",
                         "responses.reasoning_encrypted", "responses.encrypted_content_intact"));
}

TEST_F(Rules, AThinkingBlockComesBackAsItWasSent) {
  model_.then(Say("so").with_reasoning("Hm."));
  Json good = {{"max_tokens", 9}, {"messages", List({Hello()})}};
  const Json content = send("anthropic", good).body["content"];
  good["messages"] = List({Hello(), Said("assistant", content), Hello()});
  Json bad = good;
  bad["messages"][1]["content"][0]["thinking"] = "Hm!";
  expect_each_way({"anthropic.thinking_signature", bad, good, "Hm!"});
}

TEST_F(Rules, ACallOfTheCurrentTurnComesBackWithItsThoughtSignature) {
  gemini_path_ = "/v1beta/models/gemini-3-pro:generateContent";
  model_.then(Batch({Call("a"), Call("a")}).unchecked());
  const Json prompt = {{"parts", {{"text", "hello"}}}};
  const Json said = At(send("gemini", {{"contents", prompt}}).body, "/candidates/0/content");
  const Json result = {{"functionResponse", {{"name", "a"}}}};
  const Json good = {{"contents", List({prompt, said, {{"parts", List({result, result})}}})}};
  Json bad = good;
  bad["contents"][1]["parts"][0].erase("thoughtSignature");
  model_.then(Say("older model")).then(Say("earlier turn"));
  EXPECT_EQ(ask("/v1beta/models/gemini-2.5-pro:generateContent", Dump(bad)).status, 200);
  Json later = bad;
  later["contents"].push_back(prompt);
  EXPECT_EQ(send("gemini", later).status, 200);
  expect_each_way({"gemini.thought_signature", bad, good, "contents[1]"});
}

class Reasoning : public Rules {
 protected:
  void expect_each_way_after(const char* rule, bool store,
                             const std::function<void(Json&)>& damage) {
    model_.then(Say("so").with_reasoning("Hm."));
    Json input = send(rule, {{"input", "hello"}, {"store", store}}).body["output"];
    input.push_back(Hello());
    const Json good = {{"input", input}, {"store", store}};
    damage(input);
    expect_each_way({rule, With(good, {{"input", input}}), good, "input[0]"});
  }
};

TEST_F(Reasoning, ThatWasNotStoredComesBackEncrypted) {
  expect_each_way_after("responses.reasoning_encrypted", false,
                        [](Json& input) { input[0].erase("encrypted_content"); });
}

TEST_F(Reasoning, ComesBackUnchanged) {
  expect_each_way_after("responses.encrypted_content_intact", false,
                        [](Json& input) { input[0]["encrypted_content"] = "other"; });
}

TEST_F(Reasoning, ThatWasStoredComesBackWithItsOwnItem) {
  expect_each_way_after("responses.reasoning_needs_item", true,
                        [](Json& input) { input[1].erase("id"); });
}

TEST_F(Rules, AnUncheckedStepWaivesNoRuleAndARefusedRequestUsesNoStep) {
  model_.then(Say("first").unchecked());
  EXPECT_EQ(ask(kChatPath, R"({"messages": []})").status, 400);
  EXPECT_EQ(chat("hello"), "first");
}

TEST_F(Rules, AnIdThatTheProviderWouldNotTakeBackIsTheScriptsMistake) {
  model_.then(Call(ToolCall{.name = "a", .id = "x.y"}));
  ask(kAnthropicPath,
      R"({"max_tokens": 9, "tools": [{"name": "a"}], "messages": [{"role": "user", "content": "hi"}]})");
  EXPECT_THAT(blames(), ElementsAre(Blame::kScript));
}

TEST_F(Rules, ASessionFromAnotherMockGetsNoIdTwice) {
  model_.then(Say("so"));
  const Answer answer =
      send("responses",
           {{"input", List({With(Said("assistant", "earlier"), {{"id", "msg_1"}}), Hello()})}});
  EXPECT_EQ(TextAt(answer.body, "/output/0/id"), "msg_2");
}

using StoredResponse = Served;

TEST_F(StoredResponse, IsContinuedByIdInItsOwnConversation) {
  Conversation& own = provider_.conversation("own", SystemText("be brief"))
                          .then(Call("a").unchecked())
                          .then(Say("done").repeated());
  provider_.conversation("other").then(Say("wrong").repeated());
  const Json first = ask(kResponsesPath, R"({"instructions": "be brief", "input": "hello"})").body;
  const Json output = {{"type", "function_call_output"},
                       {"call_id", At(first, "/output/0/call_id")},
                       {"output", "ok"}};
  const auto follow = [&](const Json& id, const Json& input) {
    return ask(kResponsesPath, Dump({{"previous_response_id", id}, {"input", input}})).body;
  };

  EXPECT_EQ(TextAt(follow(first["id"], List({output})), "/output/0/content/0/text"), "done");
  EXPECT_THAT(own.last_request().prompts(), ElementsAre("hello"));
  EXPECT_THAT(Dump(follow(first["id"], "no output")), HasSubstr("responses.call_needs_result"));
  EXPECT_THAT(Dump(follow(first["id"], List({output, With(output, {{"call_id", "x"}})}))),
              HasSubstr("responses.result_needs_call"));
  const Json reference = {{"type", "item_reference"}, {"id", At(first, "/output/0/id")}};
  EXPECT_EQ(ask(kResponsesPath, Dump({{"input", List({reference, output})}})).status, 200);
  EXPECT_EQ(ask(kResponsesPath, Dump({{"input", List({reference})}})).status, 400);
  const Json unstored = ask(kResponsesPath, R"({"store": false, "input": "hello"})").body;
  EXPECT_EQ(TextAt(follow(unstored["id"], "again"), "/error/code"), "previous_response_not_found");
}

TEST(ToolLists, AreHeldAgainstAllFourProviders) {
  std::vector<std::string> rules;
  std::ranges::transform(
      CheckTools(
          {{.name = "a.b"}, {.name = "either", .name_space = "notes", .parameters = Union()}}),
      std::back_inserter(rules), &Refusal::rule);
  EXPECT_THAT(rules, UnorderedElementsAre("responses.tool_name_pattern", "chat.tool_name_pattern",
                                          "anthropic.tool_name_pattern", "chat.schema_top_level",
                                          "anthropic.schema_top_level"));
  EXPECT_THAT(CheckTools({{.name = "a", .name_space = "one"},
                          {.name = "a", .name_space = "two", .parameters = Schema()}}),
              IsEmpty());
}

}  // namespace
}  // namespace qa::mock
