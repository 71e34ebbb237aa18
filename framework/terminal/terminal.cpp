#include "qa/terminal.h"

#include <algorithm>
#include <mutex>

#include <fmt/core.h>

#include "base/mutants.h"
#include "base/pattern.h"
#include "qa/scenario.h"
#include "terminal/asciicast.h"
#include "terminal/emulator.h"
#include "terminal/live_screen.h"
#include "terminal/screenshots.h"
#include "wait/remote.h"

namespace qa {

struct Terminal::State {
  explicit State(TerminalSize size) : emulator(size) {}

  Waiter& waiter = ScenarioParts::waiter();
  int captures = 0;
  std::mutex mutex;  // For all below.
  Emulator emulator;
  Process* process = nullptr;
  std::optional<Asciicast> recording;  // Until the Terminal is destroyed.
  std::unique_ptr<LiveScreen> live;    // The same, if the live page started the scenario.

  void on_output(std::string_view bytes) {
    const std::scoped_lock lock(mutex);
    if (!recording) return;
    recording->output(emulator.feed(bytes));
    if (live) live->changed();
    process->write(emulator.take_input());
  }

  void note(const char* kind, const std::string& summary) {
    Timeline& timeline = waiter.timeline();
    timeline.record(
        {"client:" + process->name(), kind, Excerpt(timeline.redactor().text(summary))});
  }

  void send(const char* kind, void (Emulator::*encode)(std::string_view), std::string_view text) {
    const std::scoped_lock lock(mutex);
    (emulator.*encode)(text);
    note(kind, Dump(text));
    process->write(emulator.take_input());
  }

  Screen latest() {
    const std::scoped_lock lock(mutex);
    return emulator.latest();
  }

  std::string describe() {
    const std::optional<Exit> exit = process->exit();
    const std::string text = WithoutSecrets(latest(), waiter.timeline().redactor()).text();
    std::string told = process->name() + (exit ? " ended with " + exit->describe() : " is running");
    if (text.empty()) return told + ", with an empty screen";
    told += ", with this screen:";
    for (std::size_t from = 0; from < text.size(); from = text.find('\n', from) + 1) {
      told += "\n| " + text.substr(from, text.find('\n', from) - from);
    }
    return told;
  }

  std::string stem() const { return "terminal/" + process->name(); }
};

Terminal::Terminal(Command command) {
  const TerminalSize size = command.terminal.value_or(TerminalSize());
  state_ = std::make_shared<State>(size);
  command.terminal = size;
  command.on_output = [state = state_, own = std::move(command.on_output)](std::string_view bytes) {
    state->on_output(bytes);
    if (own) own(bytes);
  };
  const std::scoped_lock lock(state_->mutex);  // The first output waits for what follows.
  const Clock::time_point start = Clock::now();
  state_->process = &ScenarioParts::processes().spawn(std::move(command));
  state_->recording.emplace(state_->waiter.timeline(), state_->stem() + ".cast", size, start);
  if (!Remote::Of(state_->waiter)) return;
  Timeline& timeline = state_->waiter.timeline();
  state_->live = std::make_unique<LiveScreen>(
      timeline.folder() / (process().name() + ".live.svg"), [state = state_.get(), &timeline] {
        return WithoutSecrets(state->latest(), timeline.redactor());
      });
}

Terminal::~Terminal() {
  StoreScreenshot(state_->latest(), state_->stem() + "-last",
                  "The last screen of " + process().name());
  std::unique_ptr<LiveScreen> live;  // Its thread takes the lock, so it ends after that.
  const std::scoped_lock lock(state_->mutex);
  live = std::move(state_->live);
  if (state_->recording) state_->recording->flush();
  state_->recording.reset();
}

void Terminal::type(std::string_view text) { state_->send("typed", &Emulator::type, text); }
void Terminal::paste(std::string_view text) { state_->send("pasted", &Emulator::paste, text); }
void Terminal::press(std::string_view key) { state_->send("pressed", &Emulator::press, key); }

void Terminal::resize(TerminalSize size) {
  const std::scoped_lock lock(state_->mutex);
  state_->emulator.resize(size);
  if (state_->recording) state_->recording->resize(size);
  state_->note("resized", fmt::format("{} columns, {} rows", size.columns, size.rows));
  process().resize(size);
}

Screen Terminal::wait_until(const std::string& what,
                            const std::function<bool(const Screen&)>& ready,
                            std::optional<Duration> timeout) {
  Screen seen;
  state_->waiter.until({.what = what,
                        .ready = [&] { return ready(seen = screen()); },
                        .last_seen = [&] { return state_->describe(); },
                        .hopeless = [&] { return process().exit() ? state_->describe() : ""; },
                        .timeout = timeout});
  Timeline& timeline = state_->waiter.timeline();
  timeline.record({"terminal:" + process().name(), "screen", what,
                   WithoutSecrets(seen, timeline.redactor()).text()});
  Mistreat("rows of the screen", seen.rows);
  return seen;
}

Screen Terminal::wait_for(const std::string& text, std::optional<Duration> timeout) {
  return wait_until(
      Dump(text) + " on the screen",
      [&](const Screen& seen) { return seen.find(text).has_value(); }, timeout);
}

Screen Terminal::wait_for_match(const std::string& pattern, std::optional<Duration> timeout) {
  const Pattern expression(pattern);
  const auto matches = [&](const std::string& line) { return expression.find(line).has_value(); };
  return wait_until(
      fmt::format("/{}/ on the screen", pattern),
      [&](const Screen& seen) { return std::ranges::any_of(seen.lines(), matches); }, timeout);
}

Exit Terminal::wait_for_exit(std::optional<Duration> timeout) {
  state_->waiter.until({.what = process().name() + " to end",
                        .ready = [&] { return process().exit().has_value(); },
                        .last_seen = [&] { return state_->describe(); },
                        .timeout = timeout});
  return process().exit().value_or(Exit());
}

Screen Terminal::screen() const {
  if (process().exit()) {
    Screen last = state_->latest();  // It will not finish an update now.
    if (last.cursor && Mutates("the cursor is left hidden")) last.cursor.reset();
    return last;
  }
  const std::scoped_lock lock(state_->mutex);
  return state_->emulator.screen();
}

std::vector<std::string> Terminal::scrollback() const {
  const std::scoped_lock lock(state_->mutex);
  return {state_->emulator.scrollback().begin(), state_->emulator.scrollback().end()};
}

void Terminal::capture(const std::string& title) {
  StoreScreenshot(screen(), fmt::format("{}-{:03}", state_->stem(), ++state_->captures), title);
}

Process& Terminal::process() const { return *state_->process; }

}  // namespace qa
