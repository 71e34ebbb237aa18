// A process holds one conversation, which its command line names.
#include <utility>

#include <fmt/core.h>

#include "drivers/claude/claude.h"

namespace qa::claude {
namespace {

Json ControlResponse(const Json& request, Json response) {
  response["request_id"] = At(request, "/request_id");
  return {{"type", "control_response"}, {"response", std::move(response)}};
}

Json PermissionFor(const Order& order) {
  const Json verdict =
      order.consent == Consent::kAccept
          ? Json{{"behavior", "allow"}, {"updatedInput", At(order.approval, "/request/input")}}
          : Json{{"behavior", "deny"}, {"message", "The user declined."}};
  return ControlResponse(order.approval, {{"subtype", "success"}, {"response", verdict}});
}

Json ServersByName(const std::vector<McpCommand>& servers) {
  Json all;
  for (const auto& [name, command] : servers) {
    all[name] = {{"command", command.front()},
                 {"args", std::vector(command.begin() + 1, command.end())}};
  }
  return all;
}

class Control : public Protocol {
 public:
  explicit Control(const Link& link) : link_id_(link.id), stream_(link.session) {}

  void receive(const Frame& frame, Translation& out) override {
    const std::string type = TextAt(frame.json, "/type");
    if (type == "control_response") return read_response(At(frame.json, "/response"), out);
    out.about = stream_.session();
    if (type == "control_request") read_request(frame.json, out);
    if (type == "command_lifecycle" && is_awaited(At(frame.json, "/command_uuid")))
      out.answer.emplace();
    stream_.receive(frame, out);
  }

  void order(const Order& order, Translation& out) override {
    switch (order.kind) {
      case Order::Kind::kHandshake:
        return request({{"subtype", "initialize"}}, out);
      case Order::Kind::kStart:
        return start(order, out);
      case Order::Kind::kResume:
        out.answer = Answer{.host = order.session == stream_.session() ? "" : "serve_resume"};
        return;
      case Order::Kind::kFork:
        out.answer = Answer{.host = "serve_fork"};
        return;
      case Order::Kind::kSend:
      case Order::Kind::kSteer:
        stream_.expect_turn();
        return say(order.text, out);
      case Order::Kind::kFollowUp:
        stream_.expect_follow_up();
        say(order.text, out);
        out.frames.back()["priority"] = "later";
        return;
      case Order::Kind::kInterrupt:
        return request({{"subtype", "interrupt"}}, out);
      case Order::Kind::kDecide:
        out.frames.push_back(PermissionFor(order));
        out.answer.emplace();
        return;
      default:
        return Protocol::order(order, out);
    }
  }

 private:
  void start(const Order& order, Translation& out) {
    if (std::exchange(started_, true)) {
      out.answer = Answer{.host = "serve_stdio"};
    } else if (order.mcp_servers.empty()) {
      out.answer = Answer{.session = stream_.session()};
    } else {
      request({{"subtype", "mcp_set_servers"}, {"servers", ServersByName(order.mcp_servers)}}, out);
    }
  }

  // The agent drops a message whose UUID its session has seen, also in an earlier process.
  const std::string& next_id() { return awaited_ = fmt::format("{:.24}{:012}", link_id_, ++sent_); }

  bool is_awaited(const Json& id) {
    if (awaited_.empty() || id != awaited_) return false;
    awaited_.clear();
    return true;
  }

  void say(const std::string& text, Translation& out) {
    out.frames.push_back({{"type", "user"},
                          {"uuid", next_id()},
                          {"message", {{"role", "user"}, {"content", text}}}});
  }

  void request(Json body, Translation& out) {
    out.frames.push_back(
        {{"type", "control_request"}, {"request_id", next_id()}, {"request", std::move(body)}});
  }

  void read_response(const Json& response, Translation& out) {
    if (!is_awaited(At(response, "/request_id"))) return;
    out.own = true;
    out.answer = TextAt(response, "/subtype") == "success"
                     ? Answer{.session = stream_.session()}
                     : Answer{.refusal = "a control request failed: " + Excerpt(Dump(response))};
  }

  void read_request(const Json& frame, Translation& out) const {
    if (TextAt(frame, "/request/subtype") == "can_use_tool") {
      out.events.push_back({stream_.session(), event::ApprovalAsked{frame}});
    } else {
      out.frames.push_back(
          ControlResponse(frame, {{"subtype", "error"}, {"error", "unknown request"}}));
    }
  }

  const std::string link_id_;
  Stream stream_;
  bool started_ = false;
  int sent_ = 0;
  std::string awaited_;  // The id of the frame whose confirmation ends the order.
};

}  // namespace

std::unique_ptr<Protocol> SpeakStreamJson(const Link& link) {
  return std::make_unique<Control>(link);
}

}  // namespace qa::claude
