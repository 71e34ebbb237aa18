// Team, Board, Sidecar and templates, on requests and files that the tests make up.
#include <gmock/gmock.h>

#include "attempt/stage.h"
#include "base/absence.h"
#include "drivers/drivers.h"
#include "qa/board.h"
#include "qa/sidecar.h"
#include "qa/team.h"
#include "qa/templates.h"
#include "support/message_of.h"
#include "support/scratch.h"
#include "target/catalog.h"

namespace qa::test {
namespace {

using namespace testing;

class Recorded : public mock::Conversation {
 public:
  explicit Recorded(std::vector<mock::Request> requests) : requests_(std::move(requests)) {}

  Conversation& then(mock::Step) override { return *this; }
  const std::string& name() const override { return name_; }
  CheckedVector<mock::Request> requests() const override { return requests_; }
  int request_count() const override { return static_cast<int>(requests_.size()); }
  mock::Request last_request() const override { return requests_.back(); }
  CheckedVector<std::string> tool_results() const override { return {}; }
  int hangups() const override { return 0; }
  bool finished() const override { return true; }

 private:
  std::string name_ = "model";
  std::vector<mock::Request> requests_;
};

mock::Request Saying(const std::string& text) { return {.messages = {{.text = text}}}; }

class Collaboration : public Test {
 protected:
  void SetUp() override { Absences().clear(); }
  void TearDown() override { stage.close(); }

  const Catalog catalog{{BuildDir()}, DriverFeatures, {}};
  const Target target = catalog.load("claude").with({"board", "skill_prompt"});
  const Scratch evidence;
  Timeline timeline{evidence.path()};
  Waiter waiter{timeline, std::chrono::minutes(1)};
  Stage stage{target, catalog.installation(), Network::kLoopback, waiter};
};

TEST_F(Collaboration, ReceivedKeepsMailThatLaterRequestsLostAndCountsCopies) {
  const auto letter = [](const std::string& text) {
    return "<agent-message from=\"eve\">\n" + text + "\n</agent-message>";
  };
  const Recorded model({Saying(letter("lost")), Saying(letter("kept")),
                        Saying(letter("kept") + letter("twice") + letter("twice"))});

  EXPECT_THAT(Team(target).received(model),
              ElementsAre(Mail{"eve", "lost"}, Mail{"eve", "kept"}, Mail{"eve", "twice"},
                          Mail{"eve", "twice"}));
  EXPECT_THAT(Absences(), IsEmpty());
}

TEST_F(Collaboration, TheMailOfAModelThatWasNeverAskedIsAbsent) {
  EXPECT_THAT(Team(target).received(Recorded({})), IsEmpty());
  EXPECT_THAT(Absences(), ElementsAre(HasSubstr("got no request")));
}

TEST_F(Collaboration, ATaskIsReadFromItsOwnFileOrIsAbsent) {
  const Board board(stage.agent());
  const std::filesystem::path home = stage.sandbox().home();
  stage.sandbox().write(home / ".claude/tasks/t/1.json",
                        R"({"subject": "one", "status": "pending"})");
  stage.sandbox().write(home / ".claude/tasks/t/2.json",
                        R"({"subject": "two", "status": "in_progress", "owner": "bob"})");
  stage.sandbox().write(home / "notes.json", R"({"subject": "three", "status": "pending"})");

  EXPECT_EQ(board.stored("one"), (Board::Task{"open", ""}));
  EXPECT_EQ(board.stored("two"), (Board::Task{"started", "bob"}));
  EXPECT_THAT(Absences(), IsEmpty());
  EXPECT_EQ(board.stored("three"), Board::Task());
  EXPECT_THAT(Absences(), ElementsAre(HasSubstr("no file of the board")));
}

TEST_F(Collaboration, ATaskIsReadFromItsOwnLineOfAListingOrIsAbsent) {
  const Board board(stage.agent());
  const Recorded model(
      {{.messages = {{.role = mock::Role::kAssistant, .calls = {{.name = "TaskList", .id = "1"}}},
                     {.role = mock::Role::kTool,
                      .text = "#1 [completed] first (eve)\n#2 [pending] second",
                      .call_id = "1"}}}});

  EXPECT_EQ(board.shown(model, "first"), (Board::Task{"completed", "eve"}));
  EXPECT_EQ(board.shown(model, "second"), (Board::Task{"open", ""}));
  EXPECT_THAT(Absences(), IsEmpty());
  EXPECT_EQ(board.shown(model, "third"), Board::Task());
  EXPECT_THAT(Absences(), ElementsAre(HasSubstr("no listing")));
}

TEST_F(Collaboration, ASidecarIsKnownByItsMarkInTheSystemTextOrAMessage) {
  const mock::Matcher sidecar = Sidecar(catalog.load("oh-my-pi").with({"sidecar"})).requests();

  EXPECT_TRUE(sidecar(Saying("context\n### Session update")));
  EXPECT_TRUE(sidecar({.system = "### Session update"}));
  EXPECT_FALSE(sidecar(Saying("a prompt")));
}

TEST_F(Collaboration, ATemplateIsFilledOnceAndAMissingOneIsNamed) {
  Agent& codex = stage.add_agent(catalog.load("codex").with({"skill_prompt"}));

  EXPECT_EQ(FromTemplate(codex, "skill_prompt", {{"name", "${home}"}}), "Use $${home}.");
  EXPECT_THAT(MessageOf<InputError>([&] { FromTemplate(codex, "greeting"); }),
              HasSubstr("codex has no template \"greeting\""));
}

}  // namespace
}  // namespace qa::test
