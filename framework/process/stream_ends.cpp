#include "process/stream_ends.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <limits>

#include <fmt/core.h>

#include "process/keeper_client.h"

namespace qa {
namespace {

Descriptor Checked(int descriptor, std::string_view action) {
  if (descriptor < 0) ThrowErrno(action);
  return Descriptor(descriptor);
}

Descriptor Duplicate(const Descriptor& original) {
  return Checked(fcntl(original.get(), F_DUPFD_CLOEXEC, 0), "cannot duplicate a descriptor");
}

StreamEnds OpenTerminal(const std::string& device, TerminalSize size,
                        std::vector<Descriptor>& theirs) {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  Descriptor master = Checked(open(device.c_str(), kFlags), "cannot open a pty");
  unlockpt(master.get());
  const Descriptor slave = Checked(ioctl(master.get(), TIOCGPTPEER, kFlags), "cannot open a pty");
  SetTerminalSize(master, size);
  if (termios settings{}; tcgetattr(slave.get(), &settings) == 0) {
    settings.c_iflag |= IUTF8;
    tcsetattr(slave.get(), TCSANOW, &settings);
  }
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) theirs.push_back(Duplicate(slave));
  Descriptor keyboard = Duplicate(master);
  return {.in = std::move(keyboard), .out = std::move(master), .terminal = true};
}

Descriptor PipeFrom(std::vector<Descriptor>& theirs) {
  Pipe pipe;
  theirs.push_back(std::move(pipe.writer));
  return std::move(pipe.reader);
}

StreamEnds OpenPipes(Input input, std::vector<Descriptor>& theirs) {
  StreamEnds ends;
  if (input == Input::kPipe) {
    Pipe pipe;
    theirs.push_back(std::move(pipe.reader));
    ends.in = std::move(pipe.writer);
  } else {
    theirs.push_back(Checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "cannot open /dev/null"));
  }
  ends.out = PipeFrom(theirs);
  ends.err = PipeFrom(theirs);
  return ends;
}

}  // namespace

void SetTerminalSize(const Descriptor& terminal, TerminalSize size) {
  constexpr int kLargest = std::numeric_limits<std::uint16_t>::max();
  if (std::min(size.columns, size.rows) < 1 || std::max(size.columns, size.rows) > kLargest) {
    throw HarnessError(
        fmt::format("a terminal cannot have {} columns and {} rows", size.columns, size.rows));
  }
  const winsize window{static_cast<std::uint16_t>(size.rows),
                       static_cast<std::uint16_t>(size.columns)};
  if (ioctl(terminal.get(), TIOCSWINSZ, &window) != 0) ThrowErrno("cannot resize the terminal");
}

StreamEnds OpenStreams(const Command& command, const std::string& terminal_device,
                       std::vector<Descriptor>& theirs) {
  StreamEnds ends = command.terminal ? OpenTerminal(terminal_device, *command.terminal, theirs)
                                     : OpenPipes(command.input, theirs);
  ends.status = PipeFrom(theirs);
  for (const Descriptor* end : {&ends.in, &ends.out, &ends.err, &ends.status}) {
    if (*end) fcntl(end->get(), F_SETFL, O_NONBLOCK);
  }
  return ends;
}

}  // namespace qa
