#include "process/streams.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <fmt/core.h>

namespace qa {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10;
// More than a pipe or a pty holds, and an end to the reading if an orphan floods it.
constexpr std::size_t kDrainBytes = std::size_t{2} << 20;
// Enough for a secret to be masked whole before an excerpt is cut from it.
constexpr std::size_t kRecentBytes = std::size_t{16} << 10;
constexpr char kControlD = '\x04';

Descriptor NewEventfd() {
  Descriptor created(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC));
  if (!created) ThrowErrno("cannot create an eventfd");
  return created;
}

}  // namespace

Streams::Streams(std::string name, StreamEnds ends, std::function<void(std::string_view)> on_output,
                 Waiter& waiter)
    : name_(std::move(name)),
      terminal_(ends.terminal),
      takes_input_(ends.in),
      waiter_(waiter),
      on_output_(std::move(on_output)),
      wake_(NewEventfd()),
      in_(std::move(ends.in)),
      status_(std::move(ends.status)),
      out_{std::move(ends.out), fmt::format("output/{}.out", name_)},
      err_{std::move(ends.err), fmt::format("output/{}.err", name_), terminal_},
      thread_([this] { pump(); }) {}

std::optional<Exit> Streams::exit() const {
  const std::scoped_lock lock(mutex_);
  return exit_;
}

std::string Streams::whole(const Output& output, std::string_view stream) const {
  const std::scoped_lock lock(mutex_);
  if (!output.cut) return output.kept;
  throw HarnessError(fmt::format(
      "the {} of {} is longer than the {} MiB that are kept, so it cannot be checked as a whole; "
      "send it to a file, or read stdout through Command::on_output",
      stream, name_, Timeline::kMaxFileBytes >> 20));
}

std::string Streams::out() const { return whole(out_, "stdout"); }
std::string Streams::err() const { return whole(err_, "stderr"); }

std::string Streams::recent_out() const {
  const std::scoped_lock lock(mutex_);
  return out_.recent;
}

std::string Streams::recent_err() const {
  const std::scoped_lock lock(mutex_);
  return err_.recent;
}

std::string Streams::fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_;
}

void Streams::write(std::string_view bytes) {
  if (!takes_input_) throw HarnessError(name_ + " takes no input: spawn it with Input::kPipe");
  const std::scoped_lock lock(mutex_);
  if (input_closed_) throw HarnessError("the input of " + name_ + " has been closed");
  if (exit_) return;
  unwritten_ += bytes;
  eventfd_write(wake_.get(), 1);
}

void Streams::close_input() {
  if (terminal_) return write({&kControlD, 1});
  const std::scoped_lock lock(mutex_);
  input_closed_ = true;
  eventfd_write(wake_.get(), 1);
}

void Streams::resize(TerminalSize size) {
  if (!terminal_) throw HarnessError(name_ + " has no terminal: spawn it with Command::terminal");
  SetTerminalSize(out_.source, size);
}

void Streams::finish() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
  }
  eventfd_write(wake_.get(), 1);
  thread_.join();
}

void Streams::pump() {
  // Only this thread writes, so a reader that has gone cannot kill the test.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  while (status_ || !out_.ended || !err_.ended) {
    std::unique_lock lock(mutex_);
    if (finishing_) break;
    write_some();
    std::array<pollfd, 5> sources = {{{wake_.get(), POLLIN},
                                      {out_.ended ? -1 : out_.source.get(), POLLIN},
                                      {err_.ended ? -1 : err_.source.get(), POLLIN},
                                      {status_.get(), POLLIN},
                                      {unwritten_.empty() ? -1 : in_.get(), POLLOUT}}};
    lock.unlock();
    poll(sources.data(), sources.size(), -1);
    const auto& [wake, out, err, status, in] = sources;
    if (eventfd_t ignored = 0; wake.revents != 0) eventfd_read(wake_.get(), &ignored);
    if (out.revents != 0) read_some(out_);
    if (err.revents != 0) read_some(err_);
    if (status.revents != 0) read_exit();
  }
  status_ ? read_exit() : drain();
  in_ = {};
}

std::size_t Streams::read_some(Output& output) {
  if (output.ended) return 0;
  std::array<char, kReadBytes> buffer;
  const ssize_t size = TEMP_FAILURE_RETRY(read(output.source.get(), buffer.data(), buffer.size()));
  if (size <= 0) {
    output.ended = size == 0 || errno != EAGAIN;
    // Closing a pty would hang up on its program.
    if (output.ended && !terminal_) output.source = {};
    return 0;
  }
  const std::string_view bytes(buffer.data(), static_cast<std::size_t>(size));
  waiter_.timeline().append_file(output.file, bytes);
  {
    const std::scoped_lock lock(mutex_);
    output.cut |= output.kept.size() + bytes.size() > Timeline::kMaxFileBytes;
    output.kept += bytes.substr(0, Timeline::kMaxFileBytes - output.kept.size());
    output.recent.erase(0, output.recent.size() - std::min(output.recent.size(), kRecentBytes));
    output.recent += bytes;
  }
  if (&output == &out_ && on_output_) deliver(bytes);
  waiter_.notify();
  return bytes.size();
}

void Streams::deliver(std::string_view bytes) {
  std::string thrown;
  try {
    return on_output_(bytes);
  } catch (const std::exception& error) {
    thrown = error.what();
  } catch (const Halt& halt) {
    thrown = halt.finding.cause;
  }
  on_output_ = nullptr;
  const std::scoped_lock lock(mutex_);
  fault_ = fmt::format("on_output of {} threw: {}", name_, thrown);
}

void Streams::drain() {
  for (Output* output : {&out_, &err_}) {
    for (std::size_t total = 0, size = 1; size > 0 && total < kDrainBytes; total += size) {
      size = read_some(*output);
    }
  }
}

// With `mutex_` held.
void Streams::write_some() {
  if (in_ && !unwritten_.empty()) {
    const ssize_t size =
        ::write(in_.get(), unwritten_.data() + written_, unwritten_.size() - written_);
    if (size > 0) written_ += static_cast<std::size_t>(size);
    if ((size < 0 && errno != EAGAIN && errno != EINTR) || (terminal_ && out_.ended)) in_ = {};
  }
  if (in_ && written_ < unwritten_.size()) return;
  unwritten_.clear();
  written_ = 0;
  if (input_closed_) in_ = {};
}

void Streams::read_exit() {
  // If the keeper died without a word, the kernel or the teardown kills its processes.
  int status = SIGKILL;
  std::ignore = read(status_.get(), &status, sizeof status);
  status_ = {};
  drain();
  const Exit ending =
      WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.code = WEXITSTATUS(status)};
  waiter_.timeline().record({"process:" + name_,
                             "exit",
                             ending.describe(),
                             {{"code", ending.code}, {"signal", ending.signal}}});
  {
    const std::scoped_lock lock(mutex_);
    exit_ = ending;
  }
  waiter_.notify();
}

}  // namespace qa
