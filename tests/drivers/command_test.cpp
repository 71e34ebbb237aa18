#include "drivers/recording.h"
#include "support/message_of.h"

namespace qa::test {
namespace {

using namespace testing;

TurnReport ReadCommand(std::string_view out, const char* options = "null", Exit exit = {},
                       std::string_view err = "") {
  return OneShot("command", out, Json::parse(options), exit, err)->report();
}

TEST(CommandDriver, TheAnswerIsAllOfStdoutAndTheErrorIsStderr) {
  EXPECT_THAT(ReadCommand("one\n\n{\"two\":  2}\r\n", "null", {}, "a warning"),
              FieldsAre("", "one\n\n{\"two\":  2}", "", true, SizeIs(1)));
  EXPECT_THAT(ReadCommand("", "null", {.code = 1}, "no key\n"),
              FieldsAre("", "", "no key", false, IsEmpty()));
}

TEST(CommandDriver, PointersReadTheRecordedEventsOfARealAgent) {
  const char* options =
      R"({"session": {"pointer": "/thread_id"}, "error": {"pointer": "/error/message"},
                            "answer": {"pointer": "/item/text", "where": {"item": {"type": "agent_message"}}}})";
  EXPECT_THAT(ReadCommand(Recorded("codex-exec.jsonl"), options),
              FieldsAre(SizeIs(36), "done", "", true, SizeIs(1)));
}

TEST(CommandDriver, AnErrorThatIsFoundFailsTheTurnWhateverTheExit) {
  const char* options = R"({"error": {"pointer": "/result", "where": {"is_error": true}}})";
  EXPECT_THAT(ReadCommand(R"({"result": "API Error", "is_error": true})", options),
              FieldsAre(_, _, "API Error", false, _));
  EXPECT_TRUE(ReadCommand(R"({"result": "fine", "is_error": false})", options).completed);
}

TEST(CommandDriver, AValueMaySpanLines) {
  EXPECT_THAT(ReadCommand("{\n  \"id\": 7,\n  \"text\": \"hi\"\n}\n",
                          R"({"session": {"pointer": "/id"}, "answer": {"pointer": "/text"}})"),
              FieldsAre("7", "hi", "", true, SizeIs(1)));
  EXPECT_THAT(
      ReadCommand(
          "<a>one\ntwo</a>\n",
          R"j({"session": {"pattern": "id: (\\w+)"}, "answer": {"pattern": "(?s)<a>(.*)</a>"}})j",
          {}, "id: abc"),
      FieldsAre("abc", "one\ntwo", "", true, SizeIs(1)));
}

TEST(CommandDriver, ResumesOnlyIfItCanFindASessionAndRefusesWrongOptions) {
  const Driver& driver = DriverNamed("command");
  EXPECT_THAT(driver.features({}), IsEmpty());
  EXPECT_THAT(driver.features({{"session", {{"pointer", "/id"}}}}), ElementsAre(Feature::kResume));
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {R"({"anwser": {}})", "at /driver_options: unknown key 'anwser'"},
      {R"({"answer": {}})", "at /driver_options/answer: give"},
      {R"({"answer": {"pointer": "text"}})", "at /driver_options/answer/pointer"},
      {R"({"answer": {"pattern": "("}})", "not a regular expression"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(MessageOf<InputError>([&] { driver.features(Json::parse(mistake.first)); }),
                HasSubstr(mistake.second));
}

TEST(OneShotOutput, PastItsLimitItNeverReadsAsWhole) {
  const auto log = std::make_shared<EventLog>(DriverNamed("command").open({}));
  OneShotReader reader(log);
  reader.feed(std::string(OneShotReader::kMostBytes + 1, 'x'));
  EXPECT_THAT(MessageOf<HarnessError>([&] { log->report(); }),
              HasSubstr("printed more than the 128 MiB"));
}

TEST(EventLogs, ADriverThatThrowsIsTheHarnessesFault) {
  class Trusting : public Protocol {
    void receive(const Frame& frame, Translation& out) override {
      out.about = frame.json.at("session");
    }
  };
  EventLog log(std::make_unique<Trusting>());
  log.receive({"{}", Json::object()});
  EXPECT_THAT(MessageOf<HarnessError>([&] { log.report(); }), HasSubstr("driver threw"));
}

TEST(CommandDriver, PiecesInARowAreOneReply) {
  const Json options = {{"answer", {{"pointer", "/text"}, {"pieces", true}}}};
  const char* out = "{\"text\":\"o\"}\n{\"text\":\"ne\"}\n{\"tool\":1}\n{\"text\":\"two\"}\n";
  EXPECT_THAT(OneShot("command", out, options)->report().replies, ElementsAre("one", "two"));
}

}  // namespace
}  // namespace qa::test
