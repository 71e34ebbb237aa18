// What a conversation stores of its requests, and what a callback can do with one.
#include <atomic>
#include <functional>
#include <tuple>

#include "mock/served.h"

namespace qa::mock {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class History : public Served {
 protected:
  void send_tool_result(const std::string& call_id, std::size_t bytes) {
    const Json call = {
        {"type", "function_call"}, {"call_id", call_id}, {"name", "a"}, {"arguments", "{}"}};
    const Json output = {{"type", "function_call_output"},
                         {"call_id", call_id},
                         {"output", std::string(bytes, 'x')}};
    ASSERT_EQ(ask(kResponsesPath, Dump({{"input", {call, output}}, {"store", false}})).status, 200);
  }

  Conversation& model_ = provider_.conversation("main");
};

TEST_F(History, IsCompleteOrThrowsWithTheLimit) {
  constexpr std::size_t kResultBytes = std::size_t{17} << 20;
  model_.then(Say("ok").repeated());
  send_tool_result("first", kResultBytes);
  EXPECT_EQ(model_.requests().size(), 1U);
  send_tool_result("second", kResultBytes);
  EXPECT_THAT([&] { model_.requests(); }, ThrowsMessage<HarnessError>(HasSubstr("33554432 bytes")));
  EXPECT_EQ(model_.tool_results().size(), 2U);
  send_tool_result("third", kResultBytes);
  send_tool_result("fourth", kResultBytes);
  EXPECT_THAT([&] { model_.tool_results(); },
              ThrowsMessage<HarnessError>(HasSubstr("67108864 bytes")));
  EXPECT_EQ(model_.request_count(), 4);
  EXPECT_EQ(model_.last_request().messages.back().call_id, "fourth");
}

TEST_F(History, AMissingElementInACallbackIsTheScriptsViolation) {
  const std::vector<std::function<std::string(const Request&)>> callbacks = {
      [](const Request& request) { return request.tool_results().back(); },
      [](const Request& request) { return request.replies().front(); },
      [](const Request& request) { return request.prompts()[1]; },
      [](const Request& request) { return request.captured("absent").back(); },
      [](const Request& request) { return request.tools.front().name; },
      [](const Request& request) { return request.messages[7].text; },
      [](const Request& request) { return request.messages.back().calls[0].name; },
      [](const Request& request) { return request.messages.back().images.back().base64; },
      [](const Request& request) {
        const Json body = Json::parse(request.body);
        return Dump(body["absent"]);
      }};
  std::atomic<std::size_t> index = 0;
  model_.then(Compute([&](const Request& request) { return Say(callbacks.at(index)(request)); }));
  for (; index < callbacks.size(); ++index)
    EXPECT_THAT(chat("hi"), HasSubstr("threw")) << index.load();
  EXPECT_EQ(blames(), std::vector(callbacks.size(), Blame::kScript));
  EXPECT_THAT(provider_.violations().front().message,
              HasSubstr("back() needs the element at index 0, but the list has 0 elements"));
}

TEST_F(History, AMissingElementOfAConversationThrows) {
  EXPECT_THROW(std::ignore = model_.requests().back(), std::out_of_range);
  EXPECT_THROW(std::ignore = model_.tool_results()[0], std::out_of_range);
}

}  // namespace
}  // namespace qa::mock
