#include "qa/process.h"

#include <algorithm>
#include <csignal>
#include <cstring>

#include <fmt/core.h>

#include "base/mutants.h"
#include "base/text.h"
#include "process/census.h"
#include "process/handle.h"
#include "process/pidfd.h"

namespace qa {
namespace {

// For what the kernel does at once on an idle machine.
constexpr Duration kKernelPatience = std::chrono::seconds(20);
constexpr std::size_t kDescribedBytes = 600;

std::string SignalName(int number) {
  return fmt::format("signal {} ({})", number, strsignal(number));
}

bool AwaitEnds(const std::vector<const ProcessHandle*>& processes, Duration timeout,
               Waiter& waiter) {
  Wait wait{.ready = [&] { return std::ranges::all_of(processes, &ProcessHandle::ended); },
            .timeout = timeout};
  for (const ProcessHandle* process : processes) wait.descriptors.push_back(process->pidfd.get());
  return waiter.briefly(wait);
}

// Only a parent is told of a stop, so this one wait has to look again and again.
bool AwaitStop(const ProcessHandle& process) {
  const Clock::time_point deadline = Clock::now() + Scaled(kKernelPatience);
  while (!IsStopped(process.pid) && !IsReadable(process.pidfd.get(), Duration(1))) {
    if (Clock::now() > deadline) return false;
  }
  return true;
}

std::string Ending(std::string_view stream, std::string text, Timeline& timeline) {
  text = LastPart(timeline.redactor().text(std::move(text)), kDescribedBytes);
  return text.empty() ? "" : fmt::format("\n{}: {}", stream, text);
}

std::string SilentFailureOf(const Process& process) {
  return "the process " + process.name() + " fails, and prints nothing";
}

}  // namespace

std::string Exit::describe() const {
  return signal == 0 ? fmt::format("exit code {}", code) : SignalName(signal);
}

void to_json(Json& json, const Exit& exit) { json = exit.describe(); }
void PrintTo(const Exit& exit, std::ostream* out) { *out << exit.describe(); }

bool ProcessHandle::ended() const { return IsReadable(pidfd.get()); }

void ProcessHandle::send(int number, Timeline& timeline) const {
  if (ended()) return;
  timeline.record(
      {"process:" + name, "signal", SignalName(number), {{"pid", pid}, {"signal", number}}});
  SignalPidfd(pidfd, number);
}

void ProcessHandle::signal(int number, Waiter& waiter) const {
  send(number, waiter.timeline());
  if ((number == SIGKILL && !AwaitEnds({this}, kKernelPatience, waiter)) ||
      (number == SIGSTOP && !AwaitStop(*this))) {
    throw HarnessError(fmt::format("{} had no effect on {}", SignalName(number), name));
  }
}

void StopAll(const std::vector<const ProcessHandle*>& processes, Waiter& waiter) {
  for (const ProcessHandle* process : processes) {
    process->send(SIGTERM, waiter.timeline());
    SignalPidfd(process->pidfd, SIGCONT);  // A frozen process cannot act on TERM.
  }
  if (AwaitEnds(processes, Processes::kStopGrace, waiter)) return;
  for (const ProcessHandle* process : processes) process->signal(SIGKILL, waiter);
}

Process::Process(std::unique_ptr<State> state) : state_(std::move(state)) {}
Process::~Process() = default;

const std::string& Process::name() const { return state_->handle.name; }
int Process::pid() const { return state_->handle.pid; }

std::string Process::out() const {
  return PlaysAMutant() && IsMutant(SilentFailureOf(*this)) ? "" : state_->streams.out();
}

std::optional<Exit> Process::exit() const {
  const std::optional<Exit> ending = state_->streams.exit();
  if (!ending || !MutationIsOn()) return ending;
  if (ending->succeeded()) return Mutates(SilentFailureOf(*this)) ? Exit{.code = 1} : ending;
  return Mutates(kFailuresAreHidden) ? Exit() : ending;
}

std::string Process::err() const {
  const std::optional<Exit> ending = state_->streams.exit();
  const bool failed = ending && !ending->succeeded();
  return failed && Mutates("a process that fails does not say why") ? "" : state_->streams.err();
}

std::string Process::describe() const {
  const std::optional<Exit> ending = exit();
  Timeline& timeline = state_->waiter.timeline();
  return name() + (ending ? " ended with " + ending->describe() : " is running") +
         Ending("stdout", state_->streams.recent_out(), timeline) +
         Ending("stderr", state_->streams.recent_err(), timeline);
}

void Process::write(std::string_view bytes) { state_->streams.write(bytes); }
void Process::close_input() { state_->streams.close_input(); }
void Process::resize(TerminalSize size) { state_->streams.resize(size); }

bool Process::heeded() const { return state_->heeded; }

void Process::signal(int number) {
  state_->heeded = true;
  state_->handle.signal(number, state_->waiter);
  if (number == SIGKILL) stop();
}

Exit Process::wait(std::optional<Duration> timeout) {
  state_->heeded = true;
  state_->waiter.until({.what = name() + " to end",
                        .ready = [this] { return exit().has_value(); },
                        .last_seen = [this] { return describe(); },
                        .timeout = timeout});
  return exit().value_or(Exit());
}

Exit Process::stop() {
  state_->heeded = true;
  StopAll({&state_->handle}, state_->waiter);
  std::ignore = state_->waiter.briefly(
      {.ready = [this] { return exit().has_value(); }, .timeout = kKernelPatience});
  if (const std::optional<Exit> ending = exit()) return *ending;
  throw HarnessError(name() + " has ended, but its keeper has not reported how");
}

}  // namespace qa
