// The list of tasks that a team shares.
#include "qa/board.h"

#include <csignal>

#include "qa/scenario.h"
#include "qa/team.h"

namespace qa {
namespace {

using namespace testing;
using Task = Board::Task;

// A lead whose members are held before each action, so that the scenario says who acts when.
class TeamBoard : public Scenario {
 protected:
  // Returns once the lead has started its members, and has done `steps`.
  void open_with(const std::vector<std::string>& names, const Steps& steps) {
    std::vector<Team::Member> members;
    for (const std::string& name : names) {
      members.push_back({name, token("task")});
      models_[name] = &mock().conversation(name, FirstPrompt(members.back().task));
      hold(name);
    }
    models_[Team::kLead] = &lead_.then(Team(target()).start_all(members)).then(steps);
    hold(Team::kLead);
    if (target().spec().commands.contains("lead_on_terminal")) {
      process_ =
          &agent().spawn("lead_on_terminal", {{"prompt", prompt_}}, {.terminal = TerminalSize()});
      agent().rely_on(*process_);
    } else {
      turn_ = &agent().start(prompt_);
      process_ = &turn_->process();
    }
    for (const auto& [name, gate] : gates_) wait_for_held(*gate);
  }

  // Returns once each of these models has the result of its step. They act at the same time.
  void perform(const std::map<std::string, Step>& steps) {
    std::vector<Gate*> waiting;
    for (const auto& [name, step] : steps) {
      models_.at(name)->then(step);
      waiting.push_back(gates_.at(name));
      hold(name);
    }
    for (Gate* gate : waiting) gate->open();
    for (const auto& [name, step] : steps) wait_for_held(*gates_.at(name));
  }

  void perform(const std::string& name, const Step& step) { perform({{name, step}}); }

  void kill_lead() {
    agent().forget(*process_);
    process_->signal(SIGKILL);
    process_->wait();
  }

  void TearDown() override {
    if (process_ == nullptr || process_->exit()) return;
    agent().forget(*process_);
    process_->stop();
  }

  const Board board_{agent()};
  const std::string prompt_ = token("prompt");
  const std::string subject_ = token("subject");
  mock::Conversation& lead_ = mock().conversation(Team::kLead, FirstPrompt(prompt_));
  std::map<std::string, mock::Conversation*> models_;
  Turn* turn_ = nullptr;

 private:
  // The held reply only looks at the board, so it changes nothing when it is let go.
  void hold(const std::string& name) {
    gates_[name] = &mock().gate(token(name));
    models_.at(name)->then(board_.list().after(*gates_[name]));
  }

  std::map<std::string, Gate*> gates_;
  Process* process_ = nullptr;
};

QA_SCENARIO_F(TeamBoard, TaskGoesFromOpenToCompleted, .needs = {"board"}) {
  const auto witness = [&](const std::string& stage, const Task& task) {
    perform(Team::kLead, board_.list());
    QA_WITNESS("on disk it is " + stage, board_.stored(subject_), Eq(task));
    QA_WITNESS("the lead sees that it is " + stage, board_.shown(lead_, subject_), Eq(task));
  };

  open_with({"bob"}, {board_.add(subject_)});
  witness("open", {"open", ""});
  perform("bob", board_.claim(1, "bob"));
  witness("claimed", {"open", "bob"});
  perform("bob", board_.start(1));
  witness("in progress", {"started", "bob"});
  perform("bob", board_.complete(1));
  witness("completed", {"completed", "bob"});
}

QA_SCENARIO_F(TeamBoard, BlockedTaskIsClaimedOnlyAfterItsBlocker, .needs = {"board"}) {
  open_with({"bob"}, {board_.add(token("blocker")), board_.add_blocked(subject_, 1)});

  perform("bob", board_.claim(2, "bob"));
  QA_WITNESS("while it is blocked, nobody gets it", board_.stored(subject_), Eq(Task{"open", ""}));

  for (const Step& step : {board_.claim(1, "bob"), board_.start(1), board_.complete(1)})
    perform("bob", step);
  perform("bob", board_.claim(2, "bob"));
  QA_WITNESS("then the same claim works", board_.stored(subject_), Eq(Task{"open", "bob"}));
}

QA_SCENARIO_F(TeamBoard, OfTwoClaimsOneWins, .needs = {"board"}) {
  open_with({"alice", "bob"}, {board_.add(subject_)});

  perform({{"alice", board_.claim(1, "alice")}, {"bob", board_.claim(1, "bob")}});
  const std::string winner = board_.stored(subject_).owner;
  if (!QA_WITNESS("one of them has it", winner, AnyOf("alice", "bob"))) return;

  const std::string loser = winner == "bob" ? "alice" : "bob";
  perform(loser, board_.claim(1, loser));
  QA_WITNESS("the other cannot take it away", board_.stored(subject_).owner, Eq(winner));
}

QA_SCENARIO_F(TeamBoard, BoardAndRosterAreWholeAfterSigkill,
              .needs = {"board", "lasting_board", "member_roster"}) {
  const Team team(target());
  const std::string second = token("second");
  open_with({"alice", "bob"}, {board_.add(subject_), board_.add(second)});
  perform("bob", board_.claim(1, "bob"));
  perform("bob", board_.start(1));

  kill_lead();
  lead_.then(board_.list()).then(team.list()).then(Say("done"));
  agent().run("go on", turn_->session());

  QA_WITNESS("the task in progress is still his", board_.shown(lead_, subject_),
             Eq(Task{"started", "bob"}));
  QA_WITNESS("the other is still open", board_.shown(lead_, second), Eq(Task{"open", ""}));
  QA_WITNESS("both members are listed", team.roster(lead_), ElementsAre(Key("alice"), Key("bob")));
}

}  // namespace
}  // namespace qa
