#include "qa/board.h"

#include "agent/team_state.h"
#include "base/absence.h"
#include "base/mutants.h"

namespace qa {
namespace {

Pattern CaptureOf(const Target& target, const std::string& name) {
  return Pattern(target.spec().captures.named(name));
}

Board::Task TaskIn(const Target& target, const std::string& entry) {
  Board::Task task;
  for (const std::string state : {"open", "started", "completed"}) {
    if (CaptureOf(target, state + "_task").find(entry)) task.state = state;
  }
  if (const auto owner = CaptureOf(target, "task_owner").find(entry)) task.owner = owner->value();
  if (!task.owner.empty() && Mutates("the owners of tasks are dropped")) task.owner.clear();
  return task;
}

}  // namespace

void to_json(Json& json, const Board::Task& task) {
  json = {{"state", task.state}, {"owner", task.owner}};
}

void PrintTo(const Board::Task& task, std::ostream* out) { *out << Dump(task); }

mock::Step Board::add(const std::string& subject) const {
  return agent_.target().call("add_task", {{"subject", subject}});
}

mock::Step Board::add_blocked(const std::string& subject, int blocker) const {
  return agent_.target().call("add_blocked_task",
                              {{"subject", subject}, {"blocker", std::to_string(blocker)}});
}

mock::Step Board::claim(int task, const std::string& name) const {
  return agent_.target().call("claim_task", {{"number", std::to_string(task)}, {"name", name}});
}

mock::Step Board::start(int task) const {
  return agent_.target().call("start_task", {{"number", std::to_string(task)}});
}

mock::Step Board::complete(int task) const {
  return agent_.target().call("complete_task", {{"number", std::to_string(task)}});
}

mock::Step Board::list() const { return agent_.target().call("list_tasks"); }

Board::Task Board::stored(const std::string& subject) const {
  const Sandbox& sandbox = agent_.sandbox();
  for (const std::string& file : HomeFiles(sandbox, CaptureOf(agent_.target(), "task_file"))) {
    const std::string entry = sandbox.read(sandbox.home() / file);
    if (entry.find(subject) != std::string::npos) return TaskIn(agent_.target(), entry);
  }
  NoteAbsence("no file of the board holds the task " + Dump(subject));
  return {};
}

Board::Task Board::shown(const mock::Conversation& conversation, const std::string& subject) const {
  const Target& target = agent_.target();
  const std::string listing =
      NewestResultOf(target.tool_name("list_tasks"), conversation.last_request());
  for (const Match& entry : CaptureOf(target, "listed_task").find_all(listing)) {
    if (entry.value().find(subject) != std::string::npos) return TaskIn(target, entry.value());
  }
  NoteAbsence("no listing in the last request of " + conversation.name() + " holds the task " +
              Dump(subject));
  return {};
}

}  // namespace qa
