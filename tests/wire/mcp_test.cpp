#include "qa/mcp.h"

#include "base/files.h"
#include "wire/fixture.h"
#include "wire/mcp_rules.h"

namespace qa::test {
namespace {

using namespace testing;

class Mcp : public WireTest {
 protected:
  McpClient start(const std::string& mode = "", const std::string& patches = "{}",
                  McpRevision revision = McpRevision::kAny) {
    return {processes, waiter, {{Program("wire_mcp_server"), mode, patches}}, revision};
  }

  std::string greeting(const std::string& patches, const std::string& mode = "") {
    return Ending([&] { start(mode, patches).call_tool("greet", {{"who", "you"}}); });
  }
};

TEST_F(Mcp, InitializesAndListsEveryPageOfTools) {
  McpClient mcp = start();
  EXPECT_EQ(TextAt(mcp.server(), "/serverInfo/name"), "stand-in");
  EXPECT_THAT(mcp.tool_names(), ElementsAre("greet", "slow"));
}

TEST_F(Mcp, ARefusedStartAndAnEndlessListFail) {
  EXPECT_THAT(Ending([&] { start("refuse"); }), StartsWith("FAIL: initialize failed"));
  EXPECT_EQ(Ending([&] { start("loop").list_tools(); }),
            "FAIL: tools/list repeats the cursor second");
}

TEST_F(Mcp, TextOnStdoutFailsAndIsQuoted) {
  for (const std::string text : {"A banner\n", "{\"level\":\"info\"}\n", "working... "}) {
    EXPECT_THAT(Ending([&] { start("log:" + text); }),
                AllOf(StartsWith("FAIL: the MCP server wrote text that is not JSON-RPC"),
                      HasSubstr(text.substr(0, text.size() - 1))));
  }
}

TEST_F(Mcp, ReadsResultsAndBothKindsOfError) {
  McpClient mcp = start();
  EXPECT_THAT(mcp.call_tool("greet", {{"who", "you"}}), FieldsAre("hello\nyou", false, _));
  EXPECT_THAT(mcp.call_tool("broken"), FieldsAre("it broke", true, _));
  EXPECT_THAT(mcp.call_tool("unknown"), FieldsAre("no such tool", true, _));
}

TEST_F(Mcp, AnswersTheServersRequestsWhileItWaits) {
  EXPECT_THAT(start().call_tool("curious").text,
              AllOf(HasSubstr(R"("result":{})"), HasSubstr("-32601")));
}

TEST_F(Mcp, PollsATaskToItsEnd) {
  EXPECT_THAT(start().call_tool("slow", {{"ending", "completed"}}),
              FieldsAre("after 3 polls", false, _));
  EXPECT_TRUE(start().call_tool("slow", {{"ending", "failed"}}).is_error);
}

TEST_F(Mcp, NeitherAnEndlessTaskNorPingsOutlastTheTimeout) {
  McpClient mcp = start();
  const Duration timeout(200);
  EXPECT_THAT(Ending([&] {
                mcp.call_tool("slow", {{"ending", "working"}}, timeout);
              }),
              StartsWith("UNTESTED: waited"));
  EXPECT_THAT(Ending([&] { mcp.call_tool("pinger", {}, timeout); }),
              StartsWith("UNTESTED: waited"));
}

TEST_F(Mcp, WhatTheSdkRefusesFailsWithTheReason) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"initialize": {"result": {"protocolVersion": "1.0"}}})", "at /protocolVersion: "},
      {R"({"initialize": {"result": {"serverInfo": null}}})", "'serverInfo'"},
      {R"({"initialize": {"jsonrpc": null}})", "'jsonrpc'"},
      {R"({"initialize": {"method": "initialize"}})", "the key 'result'"},
      {R"({"initialize": [{"jsonrpc": "2.0", "id": 1, "result": {}}]})", "at the top level"},
      {R"({"initialize": {"result": {"capabilities": {"tools": null}}}})", "capability \"tools\""},
      {R"({"tools/list": {"result": {"tools": [{"name": "greet"}]}}})", "'inputSchema'"},
      {R"({"tools/call": {"result": {"content": "hello"}}})", "tools/call greet: at /content: "},
      {R"({"tools/call": {"result": {"isError": "true"}}})",
       R"(at /isError: the value has the wrong type; it is "true")"},
      {R"({"tools/list": {"result": {"tools": [{"name": "greet", "inputSchema": {"type": "object"},
           "outputSchema": {"type": "object"}}]}}})",
       "no structuredContent"}};
  for (const auto& [patches, reason] : cases) {
    EXPECT_THAT(greeting(patches), AllOf(StartsWith("FAIL: "), HasSubstr(reason))) << patches;
  }
  EXPECT_EQ(greeting(R"({"initialize": {"id": "1"}})"), "");
  EXPECT_THAT(Ending([&] { start().call_tool("huge"); }), EndsWith("longer than 10 MiB"));
  EXPECT_THAT(Ending([&] { start().call_tool("mumbler"); }), HasSubstr("request \"ping\": at"));
  EXPECT_THAT(Ending([&] { start().try_call("resources/list"); }), HasSubstr("'resources'"));
}

TEST_F(Mcp, AResultIsHeldToTheToolAsItIsAfterAChange) {
  McpClient mcp = start();
  mcp.call_tool("change");
  EXPECT_THAT(Ending([&] {
                mcp.call_tool("greet", {{"who", "you"}});
              }),
              EndsWith("no structuredContent"));
}

TEST_F(Mcp, APartOfASchemaThatWasNotAppliedIsOnTheTimeline) {
  EXPECT_EQ(greeting(R"({"tools/call": {"result": {"structuredContent": {}}},
      "tools/list": {"result": {"tools": [{"name": "greet", "inputSchema": {"type": "object"},
      "outputSchema": {"type": "object", "unevaluatedProperties": false}}]}}})"),
            "");
  EXPECT_THAT(ReadFile(evidence.path() / "timeline.jsonl"),
              HasSubstr("not applied of the outputSchema of greet"));
}

TEST_F(Mcp, SpeaksTheStatelessRevisionWhenToldToOrWhenTheServerHasNoOther) {
  for (const McpRevision revision : {McpRevision::kAny, McpRevision::kStateless}) {
    McpClient mcp = start("stateless", "{}", revision);
    EXPECT_EQ(TextAt(mcp.server(), "/protocolVersion"), "2026-07-28");
    EXPECT_EQ(TextAt(mcp.server(), "/serverInfo/name"), "stand-in");
    EXPECT_THAT(mcp.tool_names(), ElementsAre("greet", "slow"));
    EXPECT_EQ(mcp.call_tool("greet").text, "half done");
  }
  EXPECT_THAT(Ending([&] { start("stateless", "{}", McpRevision::kHandshake); }),
              StartsWith("FAIL: initialize failed"));
  EXPECT_THAT(Ending([&] { start("", "{}", McpRevision::kStateless); }),
              StartsWith("FAIL: server/discover failed"));
}

TEST_F(Mcp, AStatelessCallThatNeverCompletesFails) {
  EXPECT_THAT(greeting(R"({"tools/call": {"result": {"inputRequests": {"a": {}}}}})", "stateless"),
              StartsWith("FAIL: tools/call asks for input"));
  EXPECT_THAT(greeting(R"({"tools/call": {"result": {"resultType": "input_required",
                           "requestState": "again"}}})",
                       "stateless"),
              StartsWith("FAIL: tools/call is not complete after 10 retries"));
}

Json McpRequest(const std::string& method, bool stateless = false) {
  Json request = {{"method", method}};
  if (stateless) request["params"]["_meta"][kMcpRevisionKey] = kMcpStatelessRevision;
  return request;
}

TEST(McpRules, Frames) {
  for (const char* good : {R"({"jsonrpc": "2.0", "method": "a"})",
                           R"({"jsonrpc": "2.0", "error": {"code": 1, "message": ""}})"}) {
    EXPECT_EQ(McpFrameFault(Json::parse(good)), "");
  }
  for (const char* bad : {R"("a banner")", R"({"jsonrpc": "2.0", "id": 1})",
                          R"({"jsonrpc": 2.0, "id": 1, "result": {}})",
                          R"({"jsonrpc": "2.0", "id": 1, "result": null})",
                          R"({"jsonrpc": "2.0", "id": 1, "result": {}, "error": null})",
                          R"({"jsonrpc": "2.0", "id": 1, "result": {}, "took": 3})",
                          R"({"jsonrpc": "2.0", "id": null, "error": {"code": 1, "message": ""}})",
                          R"({"jsonrpc": "2.0", "id": 1, "error": {"code": "E", "message": ""}})",
                          R"({"jsonrpc": "2.0", "method": "a", "params": []})"}) {
    EXPECT_NE(McpFrameFault(Json::parse(bad)), "") << bad;
  }
}

TEST(McpRules, BlocksOfContent) {
  const auto fault = [](const char* block) {
    return McpResultFault(McpRequest("tools/call"), {{"content", {Json::parse(block)}}});
  };
  EXPECT_EQ(fault(R"({"type": "audio", "mimeType": "a", "data": "AAAA\nAAA"})"), "");
  EXPECT_EQ(fault(R"({"type": "resource", "resource": {"uri": "a", "blob": ""}})"), "");
  EXPECT_EQ(fault(R"({"type": "image", "mimeType": "a", "data": "data:,AA"})"),
            R"(at /content/0/data: the value lacks the format "base64 data"; it is "data:,AA")");
  EXPECT_THAT(fault(R"({"type": "json"})"), StartsWith("at /content/0/type: "));
  EXPECT_THAT(fault(R"({"type": "text", "text": {}})"), StartsWith("at /content/0/text: "));
  EXPECT_THAT(fault(R"({"type": "resource_link", "uri": "a"})"), HasSubstr("'name'"));
}

TEST(McpRules, TheRequestSaysWhichRevisionApplies) {
  const Json page = {{"tools", Json::array()}};
  EXPECT_EQ(McpResultFault(McpRequest("tools/list"), page), "");
  EXPECT_THAT(McpResultFault(McpRequest("tools/list", true), page), HasSubstr("'resultType'"));
  const Json list =
      Json::parse(R"({"resultType": "complete", "content": [], "structuredContent": [1]})");
  EXPECT_EQ(McpResultFault(McpRequest("tools/call", true), list), "");
  EXPECT_THAT(McpResultFault(McpRequest("tools/call"), list), StartsWith("at /structuredContent"));
  EXPECT_THAT(McpResultFault(McpRequest("server/discover", true),
                             Json::parse(R"({"supportedVersions": ["3000"], "capabilities": {}})")),
              HasSubstr("2026-07-28 is not among"));
  EXPECT_EQ(McpResultFault(McpRequest("a/method/of~its/own"), page), "");
}

TEST(McpRules, OutputIsHeldToItsSchemaWithFormats) {
  const auto fault = [](const char* schema, const Json& value) {
    const Json tool = {{"outputSchema", {{"properties", {{"a", Json::parse(schema)}}}}}};
    return McpOutputFault(tool, McpRequest("tools/call"), {{"structuredContent", {{"a", value}}}});
  };
  EXPECT_EQ(fault(R"({"format": "date-time"})", "2026-01-02T03:04:05Z"), "");
  EXPECT_EQ(fault(R"({"format": "uuid"})", "123E4567-e89b-12d3-a456-426614174000"), "");
  for (const char* format : {"date-time", "date", "time", "email", "uri", "uuid"}) {
    EXPECT_THAT(fault(Dump({{"format", format}}).c_str(), "2026-01-02T03:04:05"),
                HasSubstr("lacks the format"));
  }
  EXPECT_THAT(fault(R"({"type": "number"})", "1"), HasSubstr("at /structuredContent/a: "));
  EXPECT_THAT(fault(R"({"type": "int"})", 1), HasSubstr("cannot be compiled"));
  EXPECT_THAT(fault(R"({"$ref": "#/$defs/gone"})", 1), HasSubstr("cannot be compiled"));
  const Json old = {{"outputSchema", {{"$schema", "http://json-schema.org/draft-04/schema#"}}}};
  EXPECT_THAT(
      McpOutputFault(old, McpRequest("tools/call"), {{"structuredContent", Json::object()}}),
      HasSubstr("the dialect"));
  EXPECT_EQ(McpOutputFault(old, McpRequest("tools/call"), {{"isError", true}}), "");
}

}  // namespace
}  // namespace qa::test
