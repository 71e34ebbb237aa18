// JSON-RPC in both directions. The agent numbers its own requests, so only "method" tells one from
// a response.
#include <fmt/core.h>

#include "drivers/acp/acp.h"

namespace qa::acp {
namespace {

// Far above the ids of a scenario's own requests on the same connection.
constexpr int kFirstId = 1'000'000;
constexpr int kProtocolVersion = 1;
constexpr int kMethodNotFound = -32601;

Json Envelope(Json members) {
  members["jsonrpc"] = "2.0";
  return members;
}

Json PermissionResponse(const Json& request, Json outcome) {
  return Envelope({{"id", At(request, "/id")}, {"result", {{"outcome", std::move(outcome)}}}});
}

Json ServerList(const std::vector<McpCommand>& servers) {
  Json all = Json::array();
  for (const auto& [name, command] : servers) {
    all.push_back({{"name", name},
                   {"command", command.front()},
                   {"args", std::vector(command.begin() + 1, command.end())},
                   {"env", Json::array()}});
  }
  return all;
}

class Sessions : public Protocol {
 public:
  explicit Sessions(const Link& link) : link_(link), check_(TextAt(link.options, "/schema")) {}

  void receive(const Frame& frame, Translation& out) override {
    const std::string method = TextAt(frame.json, "/method");
    if (method.empty()) return read_response(frame.json, out);
    out.breach = check_.misfit_of_call(frame.json);
    const std::string session = TextAt(frame.json, "/params/sessionId");
    out.about = session;
    if (method == "session/update") {
      const Json& update = At(frame.json, "/params/update");
      if (const auto turn = turns_.find(session); turn != turns_.end()) {
        turn->second.read(update, out);
      } else {
        replayed_ += TextAt(update, "/content/text");
      }
    } else if (method == "session/request_permission") {
      open_questions_.push_back(frame.json);
      out.events.push_back({session, event::ApprovalAsked{frame.json}});
    } else if (frame.json.contains("id")) {
      out.frames.push_back(
          Envelope({{"id", frame.json.at("id")},
                    {"error", {{"code", kMethodNotFound}, {"message", "unknown method"}}}}));
    }
  }

  void order(const Order& order, Translation& out) override {
    Json place = {{"cwd", link_.project}, {"mcpServers", ServerList(order.mcp_servers)}};
    if (!order.session.empty()) place["sessionId"] = order.session;
    switch (order.kind) {
      case Order::Kind::kHandshake:
        // No capability is offered, so the agent uses its own files and shell.
        return call("initialize",
                    {{"protocolVersion", kProtocolVersion},
                     {"clientCapabilities", Json::object()},
                     {"clientInfo", {{"name", "qa-lanes"}, {"version", "1"}}}},
                    out);
      case Order::Kind::kStart:
        return call("session/new", place, out);
      case Order::Kind::kResume:
        replayed_.clear();
        stored_ = order.stored;
        return call_if_offered("/loadSession", "session/load", place, out);
      case Order::Kind::kFork:
        return call_if_offered("/sessionCapabilities/fork", "session/fork", place, out);
      case Order::Kind::kSend:
        return prompt(order, out);
      case Order::Kind::kInterrupt:
        return cancel(order.session, out);
      case Order::Kind::kDecide:
        return decide(order, out);
      default:
        return Protocol::order(order, out);
    }
  }

 private:
  struct Call {
    std::string method;
    std::string session;
  };

  void call(const std::string& method, const Json& params, Translation& out) {
    out.frames.push_back(Envelope({{"id", next_id_}, {"method", method}, {"params", params}}));
    calls_[next_id_++] = {method, TextAt(params, "/sessionId")};
  }

  void call_if_offered(const char* capability, const std::string& method, const Json& params,
                       Translation& out) {
    const Json& offer = At(offered_, capability);
    if (!offer.is_null() && offer != false) return call(method, params, out);
    out.answer = Answer{
        .misuse = fmt::format(
            R"(the agent does not offer {}; name that capability under "lacks" in its target file)",
            method)};
  }

  // A client has nothing else to show its user.
  std::string gap_in_replay() const {
    for (const std::vector<std::string>* texts : {&stored_.prompts, &stored_.replies}) {
      if (!texts->empty() && replayed_.find(texts->back()) == std::string::npos)
        return "session/load was answered before it had replayed the conversation\nmissing: " +
               Excerpt(texts->back());
    }
    return "";
  }

  // Its response is the end of the turn.
  void prompt(const Order& order, Translation& out) {
    out.answer.emplace();
    if (!turns_.try_emplace(order.session, order.session, link_.options).second) {
      out.answer->misuse = "this protocol takes no prompt during a turn; wait for the turn first";
      return;
    }
    call("session/prompt",
         {{"sessionId", order.session},
          {"prompt", Json::array({{{"type", "text"}, {"text", order.text}}})}},
         out);
  }

  // The protocol has the client answer the questions that a cancelled turn leaves open.
  void cancel(const std::string& session, Translation& out) {
    out.frames.push_back(
        Envelope({{"method", "session/cancel"}, {"params", {{"sessionId", session}}}}));
    std::erase_if(open_questions_, [&](const Json& request) {
      if (TextAt(request, "/params/sessionId") != session) return false;
      out.frames.push_back(PermissionResponse(request, {{"outcome", "cancelled"}}));
      return true;
    });
    out.answer.emplace();
  }

  void decide(const Order& order, Translation& out) {
    const std::string kind = order.consent == Consent::kAccept ? "allow_once" : "reject_once";
    std::erase(open_questions_, order.approval);
    out.answer.emplace();
    for (const Json& option : At(order.approval, "/params/options")) {
      if (TextAt(option, "/kind") != kind) continue;
      return out.frames.push_back(PermissionResponse(
          order.approval, {{"outcome", "selected"}, {"optionId", At(option, "/optionId")}}));
    }
    out.answer->refusal = fmt::format("the request for approval has no option of the kind {}: {}",
                                      kind, Excerpt(Dump(order.approval), 600));
  }

  void read_response(const Json& response, Translation& out) {
    const auto made = calls_.extract(At(response, "/id"));
    out.breach = check_.misfit_of_response(response, made ? made.mapped().method : "");
    if (!made) return;
    const auto& [method, session] = made.mapped();
    out.own = true;
    if (method == "session/prompt") {
      turns_.extract(session).mapped().end(response, out);
    } else if (!response.contains("result")) {
      out.answer = Answer{.refusal = fmt::format("{} failed: {}", method, Excerpt(Dump(response)))};
    } else {
      if (method == "initialize") offered_ = At(response, "/result/agentCapabilities");
      if (method == "session/load" && out.breach.empty()) out.breach = gap_in_replay();
      out.answer = Answer{.session = TextAt(response, "/result/sessionId")};
    }
  }

  const Link link_;
  FrameCheck check_;
  int next_id_ = kFirstId;
  std::map<Json, Call> calls_;
  std::map<std::string, Updates> turns_;  // Those that run, by session.
  std::vector<Json> open_questions_;
  Json offered_;
  History stored_;        // Of the session that is being loaded.
  std::string replayed_;  // The text that has come outside any turn since.
};

}  // namespace

std::unique_ptr<Protocol> Speak(const Link& link) { return std::make_unique<Sessions>(link); }

}  // namespace qa::acp
