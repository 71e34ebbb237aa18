#include "drivers/claude/claude.h"

namespace qa::claude {

void Stream::receive(const Frame& frame, Translation& out) {
  const std::string type = TextAt(frame.json, "/type");
  if (const std::string named = TextAt(frame.json, "/session_id"); !confirmed_ && !named.empty()) {
    confirmed_ = true;
    if (session_.empty()) session_ = named;
    if (named != session_)
      out.breach = "asked for the session " + session_ + ", the agent opened " + named;
    out.events.push_back({session_, event::SessionOpened{}});
  }
  if (type == "assistant" || type == "user") read_blocks(frame.json, out);
  if (type == "result") read_result(frame.json, out);
}

void Stream::read_blocks(const Json& frame, Translation& out) const {
  const Json& message = At(frame, "/message");
  const bool is_shown = TextAt(frame, "/type") == "assistant" && IsFromModel(message) &&
                        At(frame, "/parent_tool_use_id").is_null();
  for (const Json& block : At(message, "/content")) {
    const std::string type = TextAt(block, "/type");
    if (type == "text" && is_shown) {
      out.events.push_back({session_, event::Reply{TextAt(block, "/text")}});
    } else if (type == "tool_use") {
      out.events.push_back(
          {session_, event::ToolStarted{TextAt(block, "/id"), TextAt(block, "/name")}});
    } else if (type == "tool_result") {
      const bool failed =
          At(block, "/is_error") == true || At(frame, "/tool_use_result/success") == false;
      out.events.push_back({session_, event::ToolEnded{TextAt(block, "/tool_use_id"), failed}});
    }
  }
}

// The subtype is "success" for a provider's error too. A command such as /compact has no reason.
void Stream::read_result(const Json& frame, Translation& out) {
  const std::string reason = TextAt(frame, "/terminal_reason");
  event::TurnEnded ended{At(frame, "/is_error") == false &&
                         (reason.empty() || reason == "completed")};
  if (ended.completed && --turns_ > 0) return;
  turns_ = 0;
  if (ended.completed) ended.answer = TextAt(frame, "/result");
  for (const char* place : {"/result", "/errors/0", "/terminal_reason"}) {
    if (!ended.completed && ended.error.empty()) ended.error = TextAt(frame, place);
  }
  out.events.push_back({session_, std::move(ended)});
}

}  // namespace qa::claude
