#include "wire/line_splitter.h"
#include "wire/transport.h"

namespace qa {
namespace {

// Shared with the process, whose output can outlast the client.
struct LineReader {
  std::shared_ptr<FrameLog> log;
  LineSplitter splitter{log->options().max_frame_bytes};

  void feed(std::string_view bytes) {
    for (const std::string& line : splitter.feed(bytes)) log->receive(line);
    if (splitter.overflowed()) log->reject_long_frame();
  }
};

class StdioTransport : public Transport {
 public:
  StdioTransport(Process& process, std::shared_ptr<LineReader> reader)
      : process_(process), reader_(std::move(reader)) {}
  ~StdioTransport() override { process_.close_input(); }

  void send(std::string text) override {
    if (input_open_) process_.write(text + '\n');
  }

  // The child may still answer what it has read, so the connection ends only with the child.
  void close() override {
    input_open_ = false;
    process_.close_input();
  }

  void check_for_end() override {
    if (!process_.exit()) return;
    reader_->feed("\n");  // The last line may lack its end.
    reader_->log->close(process_.describe());
  }

  Process* process() const override { return &process_; }

 private:
  Process& process_;
  std::shared_ptr<LineReader> reader_;
  bool input_open_ = true;
};

}  // namespace

std::unique_ptr<Transport> OpenStdio(Processes& processes, Command command,
                                     std::shared_ptr<FrameLog> log) {
  auto reader = std::make_shared<LineReader>(LineReader{std::move(log)});
  command.input = Input::kPipe;
  command.on_output = [reader, also = std::move(command.on_output)](std::string_view bytes) {
    reader->feed(bytes);
    if (also) also(bytes);
  };
  return std::make_unique<StdioTransport>(processes.spawn(std::move(command)), reader);
}

}  // namespace qa
