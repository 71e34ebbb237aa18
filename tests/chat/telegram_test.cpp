#include "qa/mock/telegram.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <future>
#include <semaphore>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace qa::mock {
namespace {

using namespace std::chrono_literals;
using namespace testing;

class Telegram : public Test {
 protected:
  Json send(const std::string& target, const std::string& body,
            const char* type = "application/json") const {
    const int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const std::string url = face_.url();
    const sockaddr_in address = {
        AF_INET, htons(std::stoi(url.substr(url.rfind(':') + 1))), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    std::string text = fmt::format(
        "POST {} HTTP/1.1\r\nhost: x\r\nconnection: close\r\ncontent-type: {}\r\ncontent-length: "
        "{}\r\n\r\n{}",
        target, type, body.size(), body);
    EXPECT_EQ(write(client, text.data(), text.size()), std::ssize(text));
    text.resize(1 << 16);
    text.resize(recv(client, text.data(), text.size(), MSG_WAITALL));
    close(client);
    return Json::parse(text.substr(text.find("\r\n\r\n")));
  }

  Json call(const std::string& method, const Json& parameters = Json::object()) const {
    const Json answer = send("/bot1000:stand-in/" + method, Dump(parameters));
    return answer.value("result", answer.value("description", Json()));
  }

  // Returns once the face holds it.
  std::future<Json> long_poll(int offset) {
    while (calls_.try_acquire()) continue;
    const int before = face_.polls();
    auto answer = std::async(std::launch::async, [this, offset] {
      return call("getUpdates", {{"offset", offset}, {"timeout", 50}});
    });
    while (face_.polls() == before && calls_.try_acquire_for(60s)) continue;
    return answer;
  }

  static std::vector<int> Ids(const Json& updates) {
    std::vector<int> ids;
    for (const Json& update : updates) ids.push_back(update.at("update_id"));
    return ids;
  }

  ChatBus bus_;
  std::counting_semaphore<> calls_{0};
  TelegramFace face_{bus_,
                     {.on_call = [this](const std::string&, const Json&) { calls_.release(); }}};
};

class TelegramSending : public Telegram {
 protected:
  TelegramSending() { bus_.post("dm:alice", "alice", "hello"); }

  // Empty if it is taken.
  std::string refusal(const std::string& method, const std::string& text,
                      Json more = Json::object()) const {
    more.update({{"chat_id", TelegramFace::UserId("alice")}, {"text", text}});
    const Json answer = call(method, more);
    return answer.is_string() ? answer.get<std::string>() : "";
  }
};

TEST_F(TelegramSending, MarkupMustParse) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"MarkdownV2", "Done.", "'.' is reserved"},
      {"MarkdownV2", "a > b", "'>' is reserved"},
      {"MarkdownV2", "snake_case", "byte offset 5"},
      {"MarkdownV2", "[a](http://b", "Can't find end"},
      {"MarkdownV2", R"(*a _b_* __c__ ~d~ ||e|| [f](http://g.h/\)) `i.j` Done\.)", ""},
      {"MarkdownV2", "```c++\nf(a_b);\n```\n>quoted\n**>more||", ""},
      {"Markdown", "snake_case", "byte offset 5"},
      {"Markdown", R"(*a_b* [c](http://d_e) snake\_case. ```f*```)", ""},
      {"HTML", "vector<int>", R"(Unsupported start tag "int" at byte offset 6)"},
      {"HTML", "a < b", "Unclosed start tag"},
      {"HTML", "<b>a", "Can't find end tag"},
      {"HTML", "<b><i>a</b></i>", "Unmatched end tag"},
      {"HTML", "<span>a</span>", "tg-spoiler"},
      {"HTML", "<b></b>", "text is empty"},
      {"HTML", R"(<B>a</b> & <a href="http://b?c>d">e</a> vector&lt;int>)", ""},
      {"Textile", "a", "unsupported parse_mode"},
      {"", "vector<int>.", ""}};
  for (const auto& [mode, text, cause] : cases) {
    const std::string said = refusal("sendMessage", text, {{"parse_mode", mode}});
    EXPECT_THAT(said, HasSubstr(cause)) << text;
    EXPECT_EQ(said.empty(), *cause == '\0') << text << ": " << said;
  }
}

TEST_F(TelegramSending, OnlyWhatIsShownCountsTowardsTheLimit) {
  const Json html = {{"parse_mode", "HTML"}};
  EXPECT_EQ(refusal("sendMessage", "<b>" + std::string(4095, 'x') + "&amp;</b>", html), "");
  EXPECT_THAT(refusal("sendMessage", "<b>" + std::string(4097, 'x') + "</b>", html),
              HasSubstr("too long"));
}

TEST_F(TelegramSending, AnEditMustChangeTheTextOrTheButtons) {
  const auto with_data = [](std::size_t bytes) {
    const Json button = {{"text", "go"}, {"callback_data", std::string(bytes, 'x')}};
    return Json{{"message_id", 2},
                {"reply_markup", {{"inline_keyboard", Json::array({Json::array({button})})}}}};
  };
  refusal("sendMessage", "same");
  EXPECT_THAT(refusal("editMessageText", "same ", {{"message_id", 2}}),
              HasSubstr("message is not modified"));
  EXPECT_EQ(refusal("editMessageText", "same", with_data(64)), "");
  EXPECT_THAT(refusal("editMessageText", "same", with_data(64)),
              HasSubstr("message is not modified"));
  EXPECT_THAT(refusal("sendMessage", "other", with_data(65)), HasSubstr("BUTTON_DATA_INVALID"));
}

TEST_F(TelegramSending, AReplyToNothingIsSentOnlyIfThatIsAllowed) {
  EXPECT_THAT(refusal("sendMessage", "a", {{"reply_to_message_id", 9}}),
              HasSubstr("replied not found"));
  EXPECT_EQ(refusal("sendMessage", "a",
                    {{"reply_to_message_id", 9}, {"allow_sending_without_reply", "True"}}),
            "");
  EXPECT_EQ(
      refusal("sendMessage", "b",
              {{"reply_parameters", {{"message_id", 9}, {"allow_sending_without_reply", true}}}}),
      "");
  EXPECT_EQ(bus_.messages().back().reply_to, 0);
}

TEST_F(Telegram, AnUpdateComesUntilAnOffsetConfirmsIt) {
  for (const char* text : {"one", "two", "three"}) bus_.post("dm:alice", "alice", text);
  bus_.post("dm:alice", ChatBus::kBot, "its own");

  EXPECT_THAT(Ids(call("getUpdates")), ElementsAre(1, 2, 3));
  EXPECT_THAT(Ids(call("getUpdates", {{"limit", 1}})), ElementsAre(1));
  EXPECT_THAT(Ids(call("getUpdates", {{"offset", 3}})), ElementsAre(3));
  EXPECT_THAT(Ids(call("getUpdates", {{"offset", 1}})), ElementsAre(3));
  EXPECT_THAT(Ids(call("getUpdates", {{"offset", 4}})), IsEmpty());
  face_.redeliver(2);
  EXPECT_THAT(Ids(call("getUpdates", {{"offset", 4}})), ElementsAre(2));
  EXPECT_THAT(Ids(call("getUpdates", {{"offset", 4}})), IsEmpty());
  EXPECT_THROW(face_.redeliver(4), InputError);
}

TEST_F(Telegram, ALongPollEndsWithAMessageOrWithASecondPoll) {
  std::future<Json> first = long_poll(0);
  std::future<Json> second = long_poll(0);
  EXPECT_THAT(first.get().get<std::string>(), StartsWith("Conflict"));

  bus_.post("dm:alice", "alice", "hi");

  const Json message = second.get().at(0).at("message");
  EXPECT_EQ(message["text"], "hi");
  EXPECT_EQ(message["chat"]["type"], "private");
  EXPECT_EQ(message["from"]["id"], TelegramFace::UserId("alice"));
}

TEST_F(Telegram, MentionsCountInUtf16AndEachEventHasItsKindOfUpdate) {
  const int id = bus_.post("group:team", "alice", "\U0001F44B\u00e9 @qa_bot a@b").id;
  bus_.edit(id, "alice", "changed");
  bus_.post("channel:news", "alice", "news");
  bus_.react(id, "bob", "+");
  bus_.react(id, "bob", "-");

  const Json updates = call("getUpdates");
  ASSERT_THAT(Ids(updates), ElementsAre(1, 2, 3));
  EXPECT_EQ(updates[0].at("message").at("entities"),
            Json::parse(R"([{"type": "mention", "offset": 4, "length": 7}])"));
  EXPECT_EQ(updates[1].at("edited_message").at("text"), "changed");
  EXPECT_EQ(updates[2].at("channel_post").at("chat").at("type"), "channel");
  const Json reaction =
      call("getUpdates", {{"allowed_updates", {"message_reaction"}}}).at(1).at("message_reaction");
  EXPECT_EQ(reaction.at("old_reaction").at(0).at("emoji"), "+");
  EXPECT_EQ(reaction.at("new_reaction").at(0).at("emoji"), "-");
}

TEST_F(Telegram, TheBotSendsRepliesEditsReactsAndDeletesAtTheRightAddress) {
  bus_.post("thread:team/plans", "alice", "hi");
  const Json asked = call("getUpdates").at(0).at("message");
  const Json chat = asked["chat"]["id"];
  EXPECT_EQ(asked["chat"]["is_forum"], true);

  call("sendMessage",
       {{"chat_id", chat}, {"message_thread_id", asked["message_thread_id"]}, {"text", "in"}});
  send("/bot1000:stand-in/SENDMESSAGE?chat_id=" + Dump(chat), "text=out+%C3%A9%",
       "application/x-www-form-urlencoded");
  call("sendMessage",
       {{"chat_id", Dump(chat)}, {"reply_parameters", {{"message_id", 1}}}, {"text", "reply"}});
  call("editMessageText", {{"chat_id", chat}, {"message_id", 2}, {"text", "inside"}});
  call("setMessageReaction",
       {{"chat_id", chat}, {"message_id", 1}, {"reaction", {{{"type", "emoji"}, {"emoji", "+"}}}}});
  call("deleteMessage", {{"chat_id", chat}, {"message_id", 4}});

  EXPECT_THAT(bus_.messages(),
              ElementsAre(Field(&ChatMessage::reactions, ElementsAre(Pair("qa_bot", "+"))),
                          FieldsAre(2, "thread:team/plans", "qa_bot", "inside", 0, true, false, _),
                          FieldsAre(3, "group:team", "qa_bot", "out \u00e9%", 0, false, false, _),
                          FieldsAre(4, "thread:team/plans", "qa_bot", "reply", 1, false, true, _)));
}

TEST_F(Telegram, BadCallsAreRefusedAndItGoesOn) {
  bus_.post("dm:alice", "alice", "hi");
  const std::int64_t chat = TelegramFace::UserId("alice");

  EXPECT_EQ(send("/botwrong/getMe", "")["error_code"], 401);
  EXPECT_EQ(send("/elsewhere", "")["error_code"], 404);
  EXPECT_EQ(send("/bot1000:stand-in/getMe", "{")["error_code"], 400);
  EXPECT_EQ(send("/bot1000:stand-in/getMe", "[1]")["error_code"], 400);
  EXPECT_EQ(send("/bot1000:stand-in/getMe", "x", "multipart/form-data")["error_code"], 400);
  EXPECT_EQ(call("sendDice"), "Not Found: method not found");
  EXPECT_EQ(call("getUpdates", {{"offset", 1.5}}), "Bad Request: offset must be an integer");
  EXPECT_EQ(call("sendMessage", {{"chat_id", 5}, {"text", "x"}}), "Bad Request: chat not found");
  EXPECT_EQ(call("sendMessage", {{"chat_id", chat}, {"message_thread_id", 5}, {"text", "x"}}),
            "Bad Request: message thread not found");
  EXPECT_EQ(call("sendMessage", {{"chat_id", chat}, {"text", ""}}),
            "Bad Request: message text is empty");
  EXPECT_EQ(call("sendMessage", {{"chat_id", chat}, {"text", std::string(4097, 'x')}}),
            "Bad Request: message is too long");
  EXPECT_EQ(call("deleteMessage", {{"chat_id", 5}, {"message_id", 1}}),
            "Bad Request: message not found");
  EXPECT_THAT(bus_.events(), SizeIs(1));
  EXPECT_EQ(call("getMe")["username"], ChatBus::kBot);
}

}  // namespace
}  // namespace qa::mock
