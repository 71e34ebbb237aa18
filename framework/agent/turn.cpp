#include "qa/turn.h"

#include <algorithm>

#include <fmt/core.h>

#include "agent/one_shot.h"
#include "base/absence.h"
#include "base/mutants.h"
#include "base/placeholders.h"
#include "qa/thread.h"
#include "target/description.h"

namespace qa {
namespace {

// Linux takes 128 KiB in one argument, and some launchers add to it.
constexpr std::size_t kLongestPromptArgument = 100'000;

// Of a flood on stderr only the end is kept, and that only for people.
std::string StandardError(const Process& process) {
  try {
    return process.err();
  } catch (const HarnessError&) {
    return process.describe();
  }
}

}  // namespace

struct Turn::State {
  Agent& agent;
  Process* process = nullptr;
  std::shared_ptr<EventLog> log;
  std::shared_ptr<OneShotReader> reader;
  std::optional<Thread> hosted;
  bool told_to_end = false;  // By a signal, after its turn.

  void run_command(const std::string& prompt, const std::string& session) {
    const TargetSpec& spec = agent.target().spec();
    const std::string name = session.empty() ? "run" : "resume";
    const bool in_arguments = PlaceholdersIn(spec.commands.named(name)).contains("prompt");
    const bool on_stdin = !in_arguments || prompt.size() > kLongestPromptArgument;
    Json values = {{"prompt", prompt}, {"session", session}};
    if (on_stdin && in_arguments) {
      if (!spec.prompt_on_stdin) {
        throw InputError(fmt::format(
            "{}: a prompt of {} bytes is too long for an argument. If the agent can read it "
            "from stdin, say so with \"prompt_on_stdin\"",
            agent.target().description().file.string(), prompt.size()));
      }
      values["prompt"] = *spec.prompt_on_stdin;
    }
    log = agent.open_log({Link::Kind::kOneShot});
    reader = std::make_shared<OneShotReader>(log);
    process = &agent.spawn(name, values,
                           {.input = on_stdin ? Input::kPipe : Input::kClosed,
                            .on_output = std::bind_front(&OneShotReader::feed, reader)});
    agent.rely_on(*process);
    if (!on_stdin) return;
    process->write(prompt);
    process->close_input();
  }

  void run_in_host(const std::string& prompt, const std::string& session) {
    Connection connection = Connection::Stdio(agent, agent.target().name());
    Thread& thread =
        hosted.emplace(session.empty() ? connection.start() : connection.resume(session));
    process = thread.connection().client().process();
    log = thread.connection().log();
    thread.send(prompt);
  }

  TurnReport report() const {
    if (const std::optional<Exit> exit = process->exit(); exit && reader)
      reader->end(*exit, StandardError(*process));
    TurnReport all = log->report();
    if (hosted) all.session = hosted->id();
    return all;
  }
};

Turn::Turn(Agent& agent, const std::string& prompt, const std::string& session)
    : state_(new State{agent}) {
  if (agent.target().spec().commands.contains("run")) {
    state_->run_command(prompt, session);
  } else {
    state_->run_in_host(prompt, session);
  }
}

Turn::~Turn() = default;

Turn& Turn::wait() {
  if (state_->hosted && !process().exit()) {
    const std::string id = session();
    state_->agent.processes().waiter().until(
        {.what = "the end of the turn",
         .ready = [&] { return process().exit() || state_->log->take_turn(id); },
         .last_seen = [&] { return process().describe(); }});
    state_->told_to_end = !process().exit() && state_->agent.target().spec().host_needs_signal;
    state_->hosted->connection().close();
  }
  state_->agent.forget(process());
  process().wait();
  return *this;
}

Turn& Turn::finish() {
  if (wait().succeeded()) return *this;
  const std::string said = error();
  Fail(fmt::format("the turn did not complete{}\n{}", said.empty() ? "" : ": " + Excerpt(said, 600),
                   process().describe()));
}

Turn& Turn::end_with(int signal) {
  process().signal(signal);
  return wait();
}

bool Turn::succeeded() const {
  return ((state_->told_to_end || process().exit() == Exit()) && state_->report().completed) ||
         Mutates(kFailuresAreHidden);
}

std::string Turn::session() const {
  std::string id = state_->report().session;
  if (id.empty()) NoteAbsence(process().name() + " has named no session");
  return id;
}

std::string Turn::answer() const {
  TurnReport report = state_->report();
  if (report.replies.empty())
    NoteAbsence(process().name() + " has given no answer (see replies())");
  return std::move(report.answer);
}

std::vector<std::string> Turn::replies() const { return state_->report().replies; }
std::string Turn::error() const { return state_->report().error; }
std::vector<Json> Turn::events() const { return JsonLines(process().out()); }
Process& Turn::process() const { return *state_->process; }

}  // namespace qa
