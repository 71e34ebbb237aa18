#include "agent/mcp_log.h"

#include <ostream>

#include <fmt/core.h>

#include "base/absence.h"
#include "base/mutants.h"
#include "base/text.h"
#include "qa/json_pattern.h"
#include "qa/mock/script.h"
#include "wire/frame_log.h"
#include "wire/mcp_rules.h"

namespace qa {
namespace {

constexpr std::size_t kKeptStandardError = std::size_t{1} << 20;
// For the agent's next step, and for the server's start.
constexpr Duration kAgentPatience = std::chrono::seconds(3);
constexpr Duration kServerPatience = std::chrono::seconds(20);

[[noreturn]] void RefuseUnknownTool(const std::string& server, const std::string& tool,
                                    const std::vector<Json>& tools) {
  std::vector<std::string> names(tools.size());
  std::ranges::transform(tools, names.begin(),
                         [](const Json& one) { return TextAt(one, "/name"); });
  const std::string cause =
      fmt::format("the MCP server {} has no tool {}", Dump(server), Dump(tool));
  if (const std::string hint = DidYouMean(tool, names); !hint.empty())
    throw InputError(cause + hint);
  throw mock::UnexpectedRequest(cause + "; it has: " + Excerpt(Listed(names), 1000));
}

}  // namespace

void to_json(Json& json, const McpCall& call) {
  json = {{"tool", call.tool}, {"arguments", call.arguments}, {"result", call.result}};
}

void PrintTo(const McpCall& call, std::ostream* out) { *out << Dump(call); }

int McpLog::starts() const {
  const std::scoped_lock lock(mutex_);
  return starts_;
}

int McpLog::running() const {
  const std::scoped_lock lock(mutex_);
  return running_ == 0 && starts_ > 0 && Mutates(kProcessIsLeft) ? 1 : running_;
}

std::vector<Json> McpLog::tools() const {
  const std::scoped_lock lock(mutex_);
  if (!listed_) NoteAbsence(fmt::format("the MCP server \"{}\" has listed no tools", name_));
  return tools_;
}

std::vector<McpCall> McpLog::calls() const {
  const std::scoped_lock lock(mutex_);
  return calls_;
}

std::string McpLog::standard_error() const {
  const std::scoped_lock lock(mutex_);
  return standard_error_;
}

bool McpLog::connected() const {
  const std::scoped_lock lock(mutex_);
  return connected_ && (listed_ || !calls_.empty());
}

bool McpLog::contacted() const {
  const std::scoped_lock lock(mutex_);
  return contacted_;
}

std::string McpLog::get_invalid_stdout() const {
  const std::scoped_lock lock(mutex_);
  return invalid_stdout_;
}

bool McpLog::has_corrupted_message() const {
  const std::scoped_lock lock(mutex_);
  return has_corrupted_message_;
}

std::string McpLog::get_parse_error() const {
  const std::scoped_lock lock(mutex_);
  return parse_error_;
}

void McpLog::wait_for_stdout_end(Duration timeout) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, Scaled(timeout), [&] { return ended_stdout_count_ == starts_; });
}

std::string McpLog::mark_of(const std::string& tool) const {
  const std::scoped_lock lock(mutex_);
  const auto listed =
      std::ranges::find(tools_, tool, [](const Json& one) { return TextAt(one, "/name"); });
  if (listed == tools_.end() && !list_is_current_) return "";
  // An agent's script would merely fail, as it does when a real tool refuses.
  if (listed == tools_.end()) RefuseUnknownTool(name_, tool, tools_);
  // An agent may cut a description short, or indent its lines.
  for (const std::string& line : SplitList(TextAt(*listed, "/description"), "\n")) {
    const auto has_line = [&](const Json& one) {
      return TextAt(one, "/description").find(line) != std::string::npos;
    };
    if (std::ranges::count_if(tools_, has_line) == 1) return line;
  }
  return "";
}

std::string McpLog::obstacle() const {
  const std::scoped_lock lock(mutex_);
  return obstacle_;
}

bool McpLog::start_up_is_over() const {
  const std::scoped_lock lock(mutex_);
  return start_up_is_over_;
}

// Masks first: half of a secret would no longer be recognised.
void McpLog::record(const std::string& kind, std::string_view summary, const Json& detail) {
  Timeline& timeline = waiter_.timeline();
  std::string line = Excerpt(timeline.redactor().text(std::string(Trimmed(summary))), 200);
  std::ranges::replace(line, '\n', ' ');
  timeline.record({"mcp:" + name_, kind, std::move(line), detail});
  changed_.notify_all();
  waiter_.notify();
}

int McpLog::note_start(const std::string& summary, const Json& detail) {
  const std::scoped_lock lock(mutex_);
  ++starts_;
  ++running_;
  record("start", summary, detail);
  return ++links_;
}

int McpLog::note_connection() {
  const std::scoped_lock lock(mutex_);
  return ++links_;
}

void McpLog::note_exit(const std::string& summary) {
  const std::scoped_lock lock(mutex_);
  --running_;
  record("exit", summary);
}

void McpLog::note_obstacle(const std::string& kind, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  obstacle_ = cause;
  record(kind, cause);
}

void McpLog::note_standard_error(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  standard_error_ += bytes;
  standard_error_.erase(
      0, standard_error_.size() - std::min(standard_error_.size(), kKeptStandardError));
  record("stderr", bytes, bytes);
}

void McpLog::record_invalid_stdout(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (invalid_stdout_.empty() || text.starts_with(invalid_stdout_)) invalid_stdout_ = text;
  if (text.find(R"("jsonrpc")") == std::string_view::npos) return;
  has_corrupted_message_ = true;
  waiter_.notify();
}

void McpLog::record_stdout_end() {
  const std::scoped_lock lock(mutex_);
  ++ended_stdout_count_;
  changed_.notify_all();
}

void McpLog::record_parse_error(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  parse_error_ = cause;
  start_up_is_over_ = true;  // Its end can no longer be seen.
  record("error", "cannot parse its HTTP traffic: " + cause);
}

Json McpLog::note_sent(int link, std::string_view text) {
  Json frame = ParseFrame(text);
  const std::scoped_lock lock(mutex_);
  contacted_ = true;
  if (frame.contains("id") && frame.contains("method")) {
    pending_[{link, frame["id"]}] = {frame, calls_.size()};
    if (frame["method"] == "tools/call")
      calls_.push_back({TextAt(frame, "/params/name"), At(frame, "/params/arguments")});
  }
  record("sent", text, frame);
  return frame;
}

Json McpLog::note_received(int link, std::string_view text) {
  Json frame = ParseFrame(text);
  const std::scoped_lock lock(mutex_);
  if (!frame.is_structured() && obstacle_.empty())
    obstacle_ = "it answered with text that is not JSON: " + Excerpt(text);
  if (At(frame, "/method") == "notifications/tools/list_changed") list_is_current_ = false;
  const auto asked = pending_.find({link, At(frame, "/id")});
  if (asked != pending_.end() && !frame.contains("method")) {
    read_response(asked->second.request, asked->second.call, frame);
    pending_.erase(asked);
  }
  record("received", text, frame);
  return frame;
}

void McpLog::read_response(const Json& request, std::size_t call, const Json& response) {
  const std::string method = TextAt(request, "/method");
  const Json& result = At(response, "/result");
  if (method == "tools/call")
    calls_.at(call).result = result.is_null() ? At(response, "/error") : result;
  if (method == "tools/list")
    list_answered_ = result.is_null() || TextAt(result, "/nextCursor").empty();
  if (result.is_null()) {
    if (method != "server/discover")  // A server of an earlier revision does not know it.
      obstacle_ = fmt::format("it refused {}: {}", method, Excerpt(Dump(At(response, "/error"))));
    return;
  }
  const std::string fault = McpResultFault(request, result);
  if (!fault.empty() && method == "server/discover") return;
  if (!fault.empty()) {
    obstacle_ = fmt::format("the official SDK refuses its answer to {}: {}", method, fault);
    record("refusable", obstacle_);
  }
  answered_ = true;
  // An agent that takes such an answer all the same shows that by its next request.
  if (fault.empty() || method == "initialize" || method == "tools/list") connected_ = fault.empty();
  if (result.contains("capabilities") && At(result, "/capabilities/tools").is_null())
    listed_ = list_answered_ = true;
  if (method != "tools/list") return;
  if (At(request, "/params/cursor").is_null()) tools_.clear();
  for (const Json& tool : At(result, "/tools")) tools_.push_back(tool);
  listed_ = listed_ || list_answered_;
  list_is_current_ = list_answered_;
}

void McpLog::await_start_up() {
  std::unique_lock lock(mutex_);
  const auto await = [&](Duration patience, const bool& reached) {
    return changed_.wait_for(lock, Scaled(patience), [&] {
      return reached || start_up_is_over_ || (starts_ > 0 && running_ == 0);
    });
  };
  if (await(kAgentPatience, contacted_) && !await(kServerPatience, list_answered_) &&
      obstacle_.empty()) {
    obstacle_ = fmt::format("it did not {} within {} ms", answered_ ? "list its tools" : "answer",
                            Scaled(kServerPatience).count());
  }
  start_up_is_over_ = true;
}

void McpLog::abandon() {
  const std::scoped_lock lock(mutex_);
  start_up_is_over_ = true;
  changed_.notify_all();
}

}  // namespace qa
