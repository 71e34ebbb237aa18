// The list of tasks that a team shares: what a model does with it, and what stands on it. Needs
// "board".
//
//   const Board board(agent());
//   lead.then(team.start("bob", task)).then(board.add(subject));
//   bob.then(board.claim(1, "bob").after(added));
//   ...
//   QA_WITNESS("it is his", board.stored(subject), Eq(Board::Task{"open", "bob"}));
//
// Tasks have numbers from 1, in the order in which they were added. Test thread only.
#pragma once

#include <ostream>
#include <string>

#include "qa/agent.h"

namespace qa {

class Board {
 public:
  struct Task {
    std::string state;  // "open", "started" or "completed", by the captures "<state>_task".
    std::string owner;  // Empty until it is claimed.

    bool operator==(const Task&) const = default;
  };

  explicit Board(const Agent& agent) : agent_(agent) {}

  mock::Step add(const std::string& subject) const;
  // A task that cannot be claimed until the task `blocker` is completed.
  mock::Step add_blocked(const std::string& subject, int blocker) const;
  // By the member of that name, for itself.
  mock::Step claim(int task, const std::string& name) const;
  mock::Step start(int task) const;
  mock::Step complete(int task) const;
  // Read its result with shown().
  mock::Step list() const;

  // The task whose subject holds that text: in the agent's own files, and in the newest listing
  // that the conversation's last request holds. If there is none, the scenario does not pass.
  Task stored(const std::string& subject) const;
  Task shown(const mock::Conversation& conversation, const std::string& subject) const;

 private:
  const Agent& agent_;
};

void to_json(Json& json, const Board::Task& task);
void PrintTo(const Board::Task& task, std::ostream* out);

}  // namespace qa
