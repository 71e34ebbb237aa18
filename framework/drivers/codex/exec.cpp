#include "drivers/codex/codex.h"

namespace qa::codex {
namespace {

class Exec : public Protocol {
 public:
  void receive(const Frame& frame, Translation& out) override {
    const std::string type = TextAt(frame.json, "/type");
    const Json& item = At(frame.json, "/item");
    const auto tell = [&](AgentEvent::What what) {
      out.events.push_back({thread_, std::move(what)});
    };
    if (type == "thread.started") {
      thread_ = TextAt(frame.json, "/thread_id");
      tell(event::SessionOpened{});
    } else if (type == "turn.completed" || type == "turn.failed") {
      tell(event::TurnEnded{type == "turn.completed", TextAt(frame.json, "/error/message")});
    } else if (type == "item.completed" && TextAt(item, "/type") == "agent_message") {
      tell(event::Reply{TextAt(item, "/text")});
    } else if (type == "item.started" && item.contains("status")) {
      tell(event::ToolStarted{TextAt(item, "/id"), TextAt(item, "/type")});
    } else if (type == "item.completed" && item.contains("status")) {
      tell(event::ToolEnded{TextAt(item, "/id"), ItemFailed(item)});
    }
  }

 private:
  std::string thread_;
};

}  // namespace

std::unique_ptr<Protocol> ReadExec() { return std::make_unique<Exec>(); }

}  // namespace qa::codex
