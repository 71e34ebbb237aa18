#include <random>

#include <gmock/gmock.h>

#include "dialect/routes.h"
#include "reply/reader.h"

namespace qa::mock {
namespace {

// Made of what frames an event, ends a stream or needs an escape.
std::string AwkwardText(std::mt19937& random) {
  const std::vector<std::string> pieces = {
      "a",  "word ", "\n", "\n\n", "\r\n", "data: ", "event: x\n", "[DONE]", "\"",
      "\\", "é",     "語", "🙂", "]",    ",",      "\u2028",     {'\0'}};
  std::string text;
  for (auto count = random() % 40; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

Reply AwkwardReply(std::mt19937& random) {
  Reply reply{.text = AwkwardText(random) + ".", .usage = Usage{}};
  for (auto count = random() % 4; count > 0; --count) {
    const std::string number = std::to_string(count);
    reply.calls.push_back({"tool" + number, {{"text", AwkwardText(random)}}, "", "call" + number});
  }
  return reply;
}

Json Content(const Reply& reply) {
  Json content = Json::array({reply.text});
  for (const ToolCall& call : reply.calls) content.push_back({call.name, call.arguments});
  return content;
}

class Streams : public testing::TestWithParam<const char*> {};

TEST_P(Streams, CarryAnyReplyWholeAndNeverLookFinishedHalfway) {
  const Request request{
      .dialect = RouteOf(GetParam(), {}).dialect, .path = GetParam(), .stream = true};
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Reply sent = AwkwardReply(random);
    EventStream events(FramingOf(request));
    CodecFor(request.dialect).stream({request, sent, seed}, events);
    events.close();

    const std::optional<Reply> read = ReadReply(request, events.bytes());
    ASSERT_TRUE(read) << events.bytes();
    ASSERT_EQ(Content(*read), Content(sent));
    ASSERT_FALSE(ReadReply(request, events.bytes().substr(0, events.half())));
  }
}

INSTANTIATE_TEST_SUITE_P(EachFraming, Streams,
                         testing::Values("/v1/chat/completions", "/v1/responses", "/v1/messages",
                                         "/v1beta/models/m:streamGenerateContent?alt=sse",
                                         "/v1beta/models/m:streamGenerateContent"));

}  // namespace
}  // namespace qa::mock
