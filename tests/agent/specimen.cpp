// Scenarios on stand-in programs. turn_test.py says how each must end.
#include "qa/scenario.h"
#include "qa/thread.h"

namespace qa {
namespace {

using namespace testing;

// For the program "chatter", which has no one-shot command and stores plain text.
class ChatterProtocol : public Protocol {
  void order(const Order& order, Translation& out) override {
    if (order.kind == Order::Kind::kSend) out.frames.emplace_back(order.text);
    out.answer = Answer{.session = "main"};
    if (order.kind == Order::Kind::kStart) out.events.push_back({"main", event::SessionOpened{}});
  }

  void receive(const Frame& frame, Translation& out) override {
    if (frame.text == "may I?") {
      out.frames.emplace_back("yes");
      return;
    }
    out.events.push_back({"main", event::Reply{std::string(frame.text)}});
    out.events.push_back({"main", event::TurnEnded{.completed = true}});
  }
};

class ChatterDriver : public Driver {
  Features features(const Json&) const override {
    return {Feature::kThreads, Feature::kTranscripts};
  }
  std::unique_ptr<Protocol> open(const Link&) const override {
    return std::make_unique<ChatterProtocol>();
  }

  StoredTranscripts read_transcripts(const std::filesystem::path& store) const override {
    StoredTranscripts stored;
    for (const auto& entry : std::filesystem::directory_iterator(store)) {
      const std::filesystem::path& file = entry.path();
      if (file.extension() == ".txt") {
        stored.transcripts.push_back({.file = file, .session = file.stem()});
      } else {
        stored.unreadable.push_back(file);
      }
    }
    return stored;
  }
};

const bool kChatterIsRegistered = RegisterDriver("chatter", std::make_shared<ChatterDriver>());

QA_SCENARIO(Hosted, RunsWithoutAOneShotCommand, .needs = {"threads", "transcripts"}) {
  const Turn& turn = agent().run("hello");
  QA_WITNESS("the answer", turn.answer(), Eq(R"("hello" "yes")"));
  QA_WITNESS("its transcript", agent().transcript(turn.session()).session, Eq("main"));
}

QA_SCENARIO(Hosted, IsAnsweredWhileTheScenarioWaitsForSomethingElse, .needs = {"threads"}) {
  Thread thread = Connection::Stdio(agent()).start();
  thread.send("hello");
  QA_WITNESS("it went on", wait_for_file("store/main.txt"), HasSubstr("yes"));
}

QA_SCENARIO(Hosted, LacksAFeature, .needs = {"threads"}) {
  Connection::Stdio(agent()).start().steer("left");
}

QA_SCENARIO(Hosted, HasNoSuchTranscript, .needs = {"threads", "transcripts"}) {
  QA_WITNESS("the answer", agent().run("hello").answer(), Not(IsEmpty()));
  QA_WITNESS("no leak", agent().transcript("mian").replies, Each(Not(HasSubstr("secret"))));
}

QA_SCENARIO(Hosted, LeavesATranscriptThatCannotBeRead, .needs = {"threads", "transcripts"}) {
  QA_WITNESS("the answer", agent().run("hello").answer(), Not(IsEmpty()));
  sandbox().write("store/other.db", "bytes");
}

QA_SCENARIO(Printed, Floods, .needs = {"shell"}) {
  QA_WITNESS("the answer", agent().run("flood").answer(), Eq("after the flood"));
}

QA_SCENARIO(Printed, FloodsAndIsSearched, .needs = {"shell"}) {
  QA_WITNESS("no leak", agent().run("flood").process().out(), Not(HasSubstr("after the flood")));
}

QA_SCENARIO(Printed, Resumes, .needs = {"resume"}) {
  QA_WITNESS("the answer", agent().run("second", agent().run("first").session()).answer(),
             Eq("second in s1"));
}

QA_SCENARIO(Printed, ResumesWithoutAnId, .needs = {"resume"}) {
  QA_WITNESS("the answer", agent().run("second", "").answer(), Not(IsEmpty()));
}

QA_SCENARIO(Printed, NamesNoAnswer, .needs = {"shell"}) {
  QA_WITNESS("it ran", 1, Eq(1));
  QA_WITNESS("no leak", agent().run("mute").answer(), Not(HasSubstr("secret")));
}

QA_SCENARIO(Printed, GetsAPromptThatFitsNoArgument, .needs = {"shell"}) {
  agent().run(std::string(140'000, 'x'));
}

QA_SCENARIO(Printed, ProbesAndAsksForATitle, .needs = {"shell"}) {
  mock().conversation("main").then(Say("the answer"));
  QA_WITNESS("the answers", agent().run("chat").replies(),
             ElementsAre("200", "a title", "the answer"));
}

QA_SCENARIO(Printed, TellsNoFailure, .needs = {"shell"}) {
  auto& model = mock().conversation("main").then(Say("done").unchecked());
  agent().run("result");
  QA_WITNESS("it worked", agent().results(model),
             ElementsAre(Property(&ActionResult::failed, false)));
}

QA_SCENARIO(Printed, SendsAnImageAfterAResult, .needs = {"shell"}) {
  auto& model = mock().conversation("main").then(Say("done").unchecked());
  agent().run("result");
  QA_WITNESS(
      "the result", agent().results(model),
      ElementsAre(FieldsAre("look", "seen", ElementsAre(FieldsAre("image/png", "AAAA")), _)));
}

}  // namespace
}  // namespace qa
