#include "attempt/pause.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include <fmt/core.h>

#include "base/files.h"
#include "base/settings.h"
#include "base/text.h"

namespace qa {

void PauseIfAsked(Stage& stage, Waiter& waiter) {
  if (!SwitchIsOn(kPauseVariable)) return;
  const std::filesystem::path marker = waiter.timeline().folder() / "paused";
  const std::string notice = fmt::format(
      "Paused, with the model at {} and the agent alive.\n  shell:    {}\n  go on:    press Enter, "
      "or run: rm {}\n",
      stage.provider().url(), stage.processes().shell_command(), ShellQuote(marker.string()));
  fmt::print("{}", notice);
  std::fflush(stdout);
  // CTest holds a test's output back until it ends, so the terminal is told directly.
  const Descriptor terminal(open("/dev/tty", O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (terminal && isatty(STDOUT_FILENO) == 0) std::ignore = WriteAll(terminal.get(), notice);
  ReplaceFile(marker, notice);

  const bool typing = terminal && tcgetpgrp(terminal.get()) == getpgrp();
  const auto released = [&] {
    std::array<char, 256> typed{};
    return !std::filesystem::exists(marker) ||
           (typing && read(terminal.get(), typed.data(), typed.size()) >= 0);
  };
  std::ignore = waiter.briefly({.what = "the user",
                                .ready = released,
                                .paths = {marker},
                                .descriptors = {typing ? terminal.get() : -1},
                                .timeout = kLongestPause});
  std::filesystem::remove(marker);
}

}  // namespace qa
