#include <utility>

#include "drivers/acp/acp.h"

namespace qa::acp {
namespace {

std::optional<Pattern> PatternOption(const Json& options, const char* name) {
  return options.contains(name) ? std::optional<Pattern>(options.at(name).get<std::string>())
                                : std::nullopt;
}

}  // namespace

Updates::Updates(std::string session, const Json& options)
    : session_(std::move(session)),
      call_id_(PatternOption(options, "call_id")),
      error_mark_(PatternOption(options, "error")),
      notice_mark_(PatternOption(options, "notice")),
      exit_code_(TextAt(options, "/exit_code")) {}

void Updates::read(const Json& update, Translation& out) {
  const std::string kind = TextAt(update, "/sessionUpdate");
  if (kind == "agent_message_chunk") read_text(update, out);
  if (kind == "tool_call" || kind == "tool_call_update") read_tool(update, out);
}

// Nothing marks the end of a reply but another message's id, a tool, or the end of the turn.
void Updates::read_text(const Json& update, Translation& out) {
  const std::string text = TextAt(update, "/content/text");
  if (error_mark_ && error_mark_->find(text)) {
    error_ = text;
  } else if (!notice_mark_ || !notice_mark_->find(text)) {
    const std::string id = TextAt(update, "/messageId");
    if (std::exchange(reply_id_, id) != id) end_reply(out);
    reply_ += text;
    error_.clear();
  }
}

void Updates::read_tool(const Json& update, Translation& out) {
  end_reply(out);
  const std::string whole_id = TextAt(update, "/toolCallId");
  const std::optional<Match> match = call_id_ ? call_id_->find(whole_id) : std::nullopt;
  const std::string id = match ? match->value() : whole_id;
  if (TextAt(update, "/sessionUpdate") == "tool_call")
    out.events.push_back({session_, event::ToolStarted{id, TextAt(update, "/title")}});
  const std::string status = TextAt(update, "/status");
  if (status != "completed" && status != "failed") return;
  const Json& code = At(update, exit_code_);
  out.events.push_back(
      {session_, event::ToolEnded{id, status == "failed" || (code.is_number() && code != 0)}});
}

void Updates::end_reply(Translation& out) {
  if (!reply_.empty()) out.events.push_back({session_, event::Reply{std::exchange(reply_, "")}});
}

void Updates::end(const Json& response, Translation& out) {
  end_reply(out);
  const std::string reason = TextAt(response, "/result/stopReason");
  const bool completed = reason == "end_turn" && error_.empty();
  if (response.contains("error")) error_ = Dump(response.at("error"));
  if (!completed && error_.empty()) error_ = reason;
  out.events.push_back({session_, event::TurnEnded{completed, error_}});
}

}  // namespace qa::acp
