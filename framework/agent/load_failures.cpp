// The members of Plugins that say what an agent did not load, or what broke once it had, and why.
#include <fmt/format.h>

#include "agent/event_log.h"
#include "agent/hook_crash.h"
#include "agent/plugins.h"
#include "base/files.h"
#include "base/pattern.h"
#include "base/text.h"
#include "wire/mcp_rules.h"

namespace qa {
namespace {

constexpr std::size_t kMaxQuotedStderrBytes = 1500;
constexpr Duration kStdoutDrainTimeout = std::chrono::seconds(2);

bool IsExitExpected(const Exit& exit, const std::vector<WitnessRecord>& witnesses) {
  const Pattern description(exit.signal == 0 ? fmt::format(R"(exit code {}\b)", exit.code)
                                             : fmt::format(R"(signal {}\b)", exit.signal));
  return std::ranges::any_of(witnesses, [&](const WitnessRecord& witness) {
    return witness.held && description.find(witness.expected) &&
           description.find(Dump(witness.observed));
  });
}

// Of more output than a Process keeps, the evidence has the start, where an agent reports what it
// loaded, and describe() has the end.
std::string ReadAvailableOutput(const Process& process, const Timeline& timeline) {
  try {
    return process.out() + process.err();
  } catch (const HarnessError&) {
    const std::string stem = timeline.folder() / "output" / process.name();
    return ReadFile(stem + ".out") + "\n" + ReadFile(stem + ".err") + "\n" + process.describe();
  }
}

}  // namespace

std::string Plugins::redact_text(std::string text) const {
  return agent_.processes().waiter().timeline().redactor().text(std::move(text));
}

// An interpreter's complaint of a missing script looks like a crash, or like a hook's refusal.
std::optional<Finding> Plugins::slip() const {
  for (const auto& [script, what] : scripts_) {
    if (std::error_code unreachable; exists(script, unreachable)) continue;
    return Finding{Outcome::kUntested, Layer::kScenario,
                   fmt::format("{} cannot start: its command names {}, which does not exist", what,
                               script.string())};
  }
  for (const Server& server : servers_) {
    const std::string error = server.log.get_parse_error();
    if (error.empty()) continue;
    return Finding{Outcome::kUntested, Layer::kHarness,
                   fmt::format("cannot record the HTTP traffic of the MCP server {}: {}",
                               Dump(server.log.name()), error)};
  }
  return std::nullopt;
}

std::optional<Finding> Plugins::failure_of(const Server& server) const {
  const McpLog& log = server.log;
  const std::string name = "the MCP server " + Dump(log.name());
  if (log.connected() || log.has_corrupted_message()) return std::nullopt;
  const bool ended = log.starts() > 0 && log.running() == 0;
  const bool given_up =
      !log.obstacle().empty() && !agent_.started().empty() && agent_.started().back()->exit();
  if (!ended && !given_up && !log.start_up_is_over()) {
    return Finding{Outcome::kUntested, Layer::kScenario,
                   name + " had not connected when the scenario ended; let the agent run a turn"};
  }
  std::string why = log.obstacle();
  if (why.empty()) {
    why = log.starts() == 0 ? "the agent did not start it"
          : ended           ? "it ended before it had answered and listed its tools"
          : log.contacted() ? "it did not answer"
                            : "the agent sent it nothing";
  }
  const std::string said = redact_text(log.standard_error());
  return Finding{Outcome::kFail, Layer::kProduct,
                 fmt::format("{} never connected: {}{}", name, why,
                             log.starts() == 0 ? ""
                             : Trimmed(said).empty()
                                 ? "\nit wrote nothing to stderr"
                                 : "\nits stderr: " + LastPart(said, kMaxQuotedStderrBytes))};
}

std::optional<Finding> Plugins::check_stdout(const McpLog& log) const {
  const std::string text = log.get_invalid_stdout();
  if (text.empty()) return std::nullopt;
  return Finding{Outcome::kFail, Layer::kProduct,
                 fmt::format("the MCP server {} {}", Dump(log.name()),
                             DescribeInvalidStdout(redact_text(text)))};
}

std::optional<Finding> Plugins::find_corrupted_message() const {
  for (const Server& server : servers_) {
    if (server.log.has_corrupted_message()) return check_stdout(server.log);
  }
  return std::nullopt;
}

std::vector<Finding> Plugins::check_final_stdout() const {
  std::vector<Finding> findings;
  for (const Server& server : servers_) {
    server.log.wait_for_stdout_end(kStdoutDrainTimeout);
    if (std::optional<Finding> finding = check_stdout(server.log))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

std::optional<Finding> Plugins::find_crash(const HookLog& hook,
                                           const std::vector<WitnessRecord>& witnesses) const {
  const std::string name = "the hook for " + ToString(hook.event());
  for (const HookRun& run : hook.runs()) {
    if (!run.exit) continue;
    const bool is_interpreter_error =
        HasInterpreterError(run, hook.command(), agent_.sandbox().root());
    if (!is_interpreter_error && (!HasUnexpectedExit(run) || IsExitExpected(*run.exit, witnesses)))
      continue;
    const std::string standard_error = LastPart(redact_text(run.err), kMaxQuotedStderrBytes);
    return Finding{Outcome::kFail, Layer::kProduct,
                   fmt::format("{} crashed with {}{}\n{}", name, run.exit->describe(),
                               is_interpreter_error ? ", which the agent takes for a block" : "",
                               standard_error.empty() ? "it wrote nothing to stderr"
                                                      : "its stderr: " + standard_error)};
  }
  // An agent need not wait for the other hooks before it exits, and a scenario may interrupt a
  // turn.
  const bool is_awaited =
      hook.event() != HookEvent::kSessionStart && hook.event() != HookEvent::kTurnEnd;
  const auto is_completed = [](const std::shared_ptr<EventLog>& log) {
    return log->fault().empty() && log->report().completed;
  };
  if (!is_awaited || !hook.was_killed() || !std::ranges::all_of(agent_.logs(), is_completed))
    return std::nullopt;
  return Finding{Outcome::kFail, Layer::kProduct,
                 name + " was killed before it exited, as an agent does when a hook times out"};
}

std::optional<Finding> Plugins::failure_of(const HookLog& hook) const {
  const std::string name = "the hook for " + ToString(hook.event());
  if (const std::string obstacle = hook.obstacle(); !obstacle.empty())
    return Finding{Outcome::kFail, Layer::kProduct, name + " cannot be run: " + obstacle};
  if (!hook.runs().empty()) return std::nullopt;
  const bool about_tools =
      hook.event() == HookEvent::kBeforeTool || hook.event() == HookEvent::kAfterTool;
  const bool was_due =
      std::ranges::any_of(agent_.logs(), [&](const std::shared_ptr<EventLog>& log) {
        return log->fault().empty() && log->report().completed &&
               (!about_tools || log->ran_a_tool());
      });
  if (was_due) return Finding{Outcome::kFail, Layer::kProduct, "the agent did not run " + name};
  return Finding{Outcome::kUntested, Layer::kScenario,
                 fmt::format("{} was never due: no turn {}was completed", name,
                             about_tools ? "in which a tool succeeded " : "")};
}

std::string Plugins::first_complaint() const {
  for (const std::string& source : agent_.target().spec().complaints) {
    for (const Process* process : agent_.started()) {
      const std::string output =
          ReadAvailableOutput(*process, agent_.processes().waiter().timeline());
      if (const std::optional<Match> match = Pattern(source).find(output)) return match->value();
    }
  }
  return "";
}

std::vector<Finding> Plugins::failures(const std::vector<WitnessRecord>& witnesses) const {
  if (std::optional<Finding> mistake = slip()) return {std::move(*mistake)};
  std::vector<Finding> findings;
  if (const std::string complaint = first_complaint(); !complaint.empty()) {
    findings.push_back({Outcome::kFail, Layer::kProduct,
                        "the agent did not load a plugin, and said: " + Excerpt(complaint, 1000)});
  }
  const auto add = [&](std::optional<Finding> failure) {
    if (failure) findings.push_back(std::move(*failure));
  };
  for (const Server& server : servers_) {
    add(failure_of(server));
    add(check_stdout(server.log));
  }
  for (const HookLog& hook : hooks_) {
    const std::optional<Finding> failure = failure_of(hook);
    add(failure ? failure : find_crash(hook, witnesses));
  }
  if (std::string fault = background_.fault(); !fault.empty())
    findings.push_back({Outcome::kUntested, Layer::kHarness, std::move(fault)});
  return findings;
}

}  // namespace qa
