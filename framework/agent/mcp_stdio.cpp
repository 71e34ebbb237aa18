// The standard streams of an MCP server.
#include <fmt/format.h>

#include "agent/mcp_relay.h"
#include "agent/tap.h"
#include "base/text.h"
#include "process/channel.h"
#include "qa/json_pattern.h"
#include "wire/mcp_rules.h"

namespace qa {
namespace {

constexpr std::size_t kLongestMcpLine = std::size_t{64} << 20;
constexpr std::size_t kMaxPartialLineBytes = std::size_t{16} << 10;

// Hands over each line with its end, and last what is left. `on_partial_line` sees a line that has
// not ended yet.
void ReadLines(const Background& background, int from,
               const std::function<bool(std::string_view)>& take,
               const std::function<void(std::string_view)>& on_partial_line = {}) {
  std::string line;
  background.read_all(from, [&](std::string_view bytes) {
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
      if (!take(std::exchange(line, {}).append(bytes.substr(0, end + 1)))) return false;
    }
    line += bytes;
    if (line.size() > kLongestMcpLine) throw HarnessError("an MCP frame is longer than 64 MiB");
    if (on_partial_line) on_partial_line(line);
    return true;
  });
  if (!line.empty()) take(line);
}

// Each stream is closed at both ends when either end is, as a pipe would be.
class StdioSession {
 public:
  StdioSession(std::shared_ptr<TappedLaunch> launch, McpLog& log, Background& background,
               const std::vector<std::string>& command, StdioCarries carries)
      : launch_(std::move(launch)),
        log_(log),
        background_(background),
        carries_(carries),
        link_(log.note_start(fmt::to_string(fmt::join(command, " ")),
                             {{"pid", launch_->pid}, {"arguments", command}})) {}

  void carry_requests(const McpStandIn& stand_in) {
    const TappedLaunch::Stream stream = std::move(launch_->in);
    ReadLines(background_, stream.from.get(), [&](std::string_view line) {
      const Json request = is_frame(line) ? log_.note_sent(link_, line) : Json();
      const Json result = stand_in ? stand_in(request) : Json();
      if (result.is_null()) return background_.write(stream.to.get(), line);
      return answer(Dump({{"jsonrpc", "2.0"}, {"id", At(request, "/id")}, {"result", result}}) +
                    "\n");
    });
  }

  void carry_answers() {
    const Descriptor from = std::move(launch_->out.from);
    ReadLines(
        background_, from.get(), [&](std::string_view line) { return answer(line); },
        [&](std::string_view partial_line) {
          if (is_frame(partial_line) && Trimmed(partial_line).find_first_of("{[") != 0)
            log_.record_invalid_stdout(partial_line.substr(0, kMaxPartialLineBytes));
        });
    log_.record_stdout_end();
    const std::scoped_lock lock(answering_);
    launch_->out.to = {};
  }

  // Its end is noted once all that it wrote here has been, unless a child keeps the pipe open.
  void carry_standard_error() {
    TappedLaunch::Stream stream = std::move(launch_->err);
    const auto pass = [&](std::string_view bytes) {
      log_.note_standard_error(bytes);
      if (stream.to && !background_.write(stream.to.get(), bytes)) stream.to = {};
      return true;
    };
    if (background_.await_readable(launch_->reports.get())) {
      if (const auto report = ReceiveMessage(launch_->reports.get()))
        log_.note_obstacle("error", "it cannot be run: " + report->get("error"));
    }
    background_.read_all(stream.from.get(), pass, launch_->pidfd.get());
    if (!background_.await_readable(launch_->pidfd.get())) return;
    log_.note_exit("it has ended");
    background_.read_all(stream.from.get(), pass);
  }

 private:
  bool is_frame(std::string_view line) const {
    return carries_ == StdioCarries::kFrames && !Trimmed(line).empty();
  }

  // A message that is cut off by the server's end is no text of a log.
  static bool is_invalid(const Json& frame, std::string_view line) {
    return !IsJsonRpc(frame) && (line.ends_with('\n') || !line.starts_with('{'));
  }

  bool answer(std::string_view line) {
    const std::scoped_lock lock(answering_);
    if (is_frame(line) && is_invalid(log_.note_received(link_, line), line))
      log_.record_invalid_stdout(line);
    return launch_->out.to && background_.write(launch_->out.to.get(), line);
  }

  const std::shared_ptr<TappedLaunch> launch_;
  McpLog& log_;
  Background& background_;
  const StdioCarries carries_;
  const int link_;
  std::mutex answering_;
};

}  // namespace

std::vector<std::string> TapMcpServer(const Agent& agent, const UsersProgram& server, McpLog& log,
                                      Background& background, StdioCarries carries,
                                      McpStandIn stand_in) {
  const auto watch = [&log, &background, carries, command = server.command,
                      stand_in = std::move(stand_in)](const std::shared_ptr<TappedLaunch>& launch) {
    const auto session = std::make_shared<StdioSession>(launch, log, background, command, carries);
    background.start([session, stand_in] { session->carry_requests(stand_in); });
    background.start([session] { session->carry_answers(); });
    session->carry_standard_error();
  };
  return OpenTap(agent, server, TapStays::kNo, background, watch);
}

}  // namespace qa
