#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/files.h"
#include "process/stream_ends.h"
#include "qa/process.h"

namespace qa {

// Moves one program's input and output on a thread of its own, and learns of its exit. It reads on
// after that, for any orphan that holds the pipes. Thread-safe.
class Streams {
 public:
  Streams(std::string name, StreamEnds ends, std::function<void(std::string_view)> on_output,
          Waiter& waiter);
  ~Streams() { finish(); }

  std::optional<Exit> exit() const;
  // These throw HarnessError if the output is too long to keep.
  std::string out() const;
  std::string err() const;
  // The last several kilobytes, even of output that is too long to keep.
  std::string recent_out() const;
  std::string recent_err() const;
  // What `on_output` threw, if it did.
  std::string fault() const;

  void write(std::string_view bytes);
  void close_input();
  void resize(TerminalSize size);
  // Reads what is waiting, and ends the thread.
  void finish();

 private:
  struct Output {
    Descriptor source;
    std::string file;
    bool ended = false;
    std::string kept;
    bool cut = false;  // Whether there was more than is kept.
    std::string recent;
  };

  std::string whole(const Output& output, std::string_view stream) const;
  void pump();
  std::size_t read_some(Output& output);
  void deliver(std::string_view bytes);
  void drain();
  void write_some();
  void read_exit();

  const std::string name_;
  const bool terminal_;
  const bool takes_input_;
  Waiter& waiter_;
  std::function<void(std::string_view)> on_output_;
  const Descriptor wake_;
  Descriptor in_;
  Descriptor status_;

  mutable std::mutex mutex_;  // Guards each `kept`, `cut` and `recent`, and all below.
  Output out_;
  Output err_;
  std::string unwritten_;
  std::size_t written_ = 0;  // How much of `unwritten_` is done.
  bool input_closed_ = false;
  bool finishing_ = false;
  std::optional<Exit> exit_;
  std::string fault_;

  std::thread thread_;
};

}  // namespace qa
