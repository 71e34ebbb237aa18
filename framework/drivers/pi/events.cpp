#include <utility>

#include "drivers/pi/pi.h"

namespace qa::pi {

Events::Events(const Json& options)
    : turn_end_(options.contains("turn_end") ? options.at("turn_end")
                                             : Json{{"type", "agent_settled"}}) {}

void Events::open(const std::string& session, Translation& out) {
  session_ = session;
  out.events.push_back({session_, event::SessionOpened{}});
}

void Events::receive(const Frame& frame, Translation& out) {
  const Json& happened = frame.json;
  const std::string type = TextAt(happened, "/type");
  const std::string call = CallId(At(happened, "/toolCallId"));
  if (type == "session") {
    open(TextAt(happened, "/id"), out);
  } else if (type == "message_end" && TextAt(happened, "/message/role") == "assistant") {
    read_reply(happened.at("message"), out);
  } else if (type == "tool_execution_start") {
    out.events.push_back({session_, event::ToolStarted{call, TextAt(happened, "/toolName")}});
  } else if (type == "tool_execution_end") {
    out.events.push_back({session_, event::ToolEnded{call, At(happened, "/isError") == true}});
  } else if (Fits(happened, turn_end_)) {
    end_turn(out);
  }
}

void Events::end(const Exit& /*exit*/, std::string_view /*standard_error*/, Translation& out) {
  if (ending_) end_turn(out);
}

// The text of a failed attempt is taken back: it is not kept, and a retry starts anew.
void Events::read_reply(const Json& message, Translation& out) {
  const std::string stop = TextAt(message, "/stopReason");
  ending_ = {stop == "stop", TextAt(message, "/errorMessage")};
  if (stop == "length" && ending_->error.empty()) ending_->error = stop;
  std::string text = JoinedText(At(message, "/content"));
  if (!text.empty() && stop != "error")
    out.events.push_back({session_, event::Reply{std::move(text)}});
}

void Events::end_turn(Translation& out) {
  out.events.push_back(
      {session_, std::exchange(ending_, std::nullopt).value_or(event::TurnEnded())});
}

}  // namespace qa::pi
