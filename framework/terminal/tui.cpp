#include "qa/tui.h"

#include <algorithm>

#include <fmt/core.h>

namespace qa {

Tui::Tui(Agent& agent, TerminalSize size)
    : Tui(agent, agent.command("terminal", {}, {.terminal = size})) {}

Tui::Tui(Agent& agent, const Endpoint& server, const std::string& session, TerminalSize size)
    : Tui(agent, agent.command("attach_terminal",
                               {{"port", std::to_string(server.port)},
                                {"socket", server.socket},
                                {"token", server.token},
                                {"session", session}},
                               {.terminal = size})) {}

Tui::Tui(Agent& agent, Command command) : Terminal(std::move(command)), agent_(agent) {
  const TerminalSpec& terminal = agent.target().spec().terminal;
  wait_until(fmt::format("{} to be ready, with {} on the screen and {} in the title",
                         process().name(), Dump(terminal.ready_text), Dump(terminal.ready_title)),
             [&](const Screen& seen) {
               return seen.find(terminal.ready_text) &&
                      seen.title.find(terminal.ready_title) != std::string::npos;
             });
  agent.rely_on(process());
}

Tui::~Tui() { agent_.forget(process()); }

void Tui::submit(const std::string& prompt) {
  prompt.find_first_of("\r\n\t") == std::string::npos ? type(prompt) : paste(prompt);
  press("Enter");
}

Screen Tui::wait_for_answer(const std::string& text) {
  const std::string& busy = agent_.target().spec().terminal.signs.named("busy");
  return wait_until(fmt::format("{} on the screen, without {}", Dump(text), Dump(busy)),
                    [&](const Screen& seen) { return seen.find(text) && !seen.find(busy); });
}

void Tui::perform(const std::string& action) {
  constexpr int kMostTries = 5;
  const TerminalSpec& terminal = agent_.target().spec().terminal;
  const auto is_heard = [&] {
    const Screen seen = screen();
    return std::ranges::none_of(terminal.deaf_at_first, [&](const std::string& sign) {
      return seen.find(terminal.signs.named(sign)).has_value();
    });
  };
  const bool may_be_deaf = !is_heard();
  for (int tries = 0; tries < kMostTries; ++tries) {
    for (const std::string& key : terminal.keys.named(action)) press(key);
    if (!may_be_deaf || agent_.processes().waiter().within({.what = "the keys to be heard",
                                                            .ready = is_heard,
                                                            .timeout = std::chrono::seconds(2)}))
      return;
  }
}

Screen Tui::wait_for_sign(const std::string& sign) {
  const TerminalSpec& terminal = agent_.target().spec().terminal;
  Screen shown = wait_for(terminal.signs.named(sign));
  if (std::ranges::count(terminal.deaf_until_title_changes, sign) == 0) return shown;
  return wait_until(fmt::format("the title to change from {}", Dump(shown.title)),
                    [&](const Screen& seen) { return seen.title != shown.title; });
}

Exit Tui::quit() {
  agent_.forget(process());
  perform("quit");
  return wait_for_exit();
}

}  // namespace qa
