// JSON-RPC without the "jsonrpc" member, and many threads on one connection.
#include <functional>
#include <map>

#include <fmt/core.h>

#include "drivers/codex/codex.h"

namespace qa::codex {
namespace {

// Far above the ids of a scenario's own requests on the same connection.
constexpr int kFirstId = 1'000'000;
constexpr int kMethodNotFound = -32601;

Json MessageOf(const Order& order) {
  return {{"threadId", order.session},
          {"input", Json::array({{{"type", "text"}, {"text", order.text}}})}};
}

History HistoryOf(const Json& thread) {
  History history{.busy = TextAt(thread, "/status/type") == "active"};
  for (const Json& turn : At(thread, "/turns")) {
    for (const Json& item : At(turn, "/items")) {
      const std::string type = TextAt(item, "/type");
      if (type == "userMessage") history.prompts.push_back(JoinedText(At(item, "/content")));
      if (type == "agentMessage") history.replies.push_back(TextAt(item, "/text"));
    }
  }
  return history;
}

class AppServer : public Protocol {
 public:
  explicit AppServer(std::filesystem::path project) : project_(std::move(project)) {}

  void receive(const Frame& frame, Translation& out) override {
    const std::string method = TextAt(frame.json, "/method");
    if (method.empty()) return read_response(frame.json, out);
    const std::string thread = TextAt(frame.json, "/params/threadId");
    // News of a thread as a whole, such as its status, goes to every client by design.
    if (method.starts_with("turn/") || method.starts_with("item/")) out.about = thread;
    if (!frame.json.contains("id"))
      return read_notification(method, thread, At(frame.json, "/params"), out);
    if (method.ends_with("/requestApproval")) {
      out.events.push_back({thread, event::ApprovalAsked{frame.json}});
    } else if (!method.starts_with("item/") && !method.starts_with("mcpServer/")) {
      // Those two kinds are questions for the user, which a scenario answers on the raw client.
      out.frames.push_back({{"id", frame.json.at("id")},
                            {"error", {{"code", kMethodNotFound}, {"message", "unknown method"}}}});
    }
  }

  void order(const Order& order, Translation& out) override {
    const Json thread = {{"threadId", order.session}};
    Json params = MessageOf(order);
    switch (order.kind) {
      case Order::Kind::kHandshake:
        return call("initialize",
                    {{"clientInfo", {{"name", "qa-lanes"}, {"version", "1"}}},
                     {"capabilities", {{"experimentalApi", true}}}},
                    out, [](const Json&, Translation& then) {
                      then.frames.push_back({{"method", "initialized"}});
                      then.answer.emplace();
                    });
      case Order::Kind::kStart:
        return call("thread/start", {{"cwd", project_}}, out, opened());
      case Order::Kind::kResume:
        return call("thread/resume", thread, out, opened());
      case Order::Kind::kFork:
        return call("thread/fork", thread, out, opened());
      case Order::Kind::kSend:
        return call("turn/start", params, out,
                    [this, id = order.session](const Json& result, Translation& then) {
                      // The response comes before the turn can be steered or interrupted.
                      starting_ = TextAt(result, "/turn/id");
                      if (starting_ == threads_[id].latest_turn) then.answer.emplace();
                      if (then.answer) starting_.clear();
                    });
      case Order::Kind::kRead:
        return call("thread/read", {{"threadId", order.session}, {"includeTurns", true}}, out,
                    [](const Json& result, Translation& then) {
                      then.answer = Answer{.history = HistoryOf(At(result, "/thread"))};
                    });
      case Order::Kind::kSteer:
        params["expectedTurnId"] = threads_[order.session].latest_turn;
        return call("turn/steer", params, out);
      case Order::Kind::kFollowUp:
        params["clientUserMessageId"] = fmt::format("follow-up-{}", next_id_);
        if (threads_[order.session].running) ++threads_[order.session].follow_ups;
        return call("thread/queue/add", params, out);
      case Order::Kind::kInterrupt:
        return call("turn/interrupt",
                    {{"threadId", order.session}, {"turnId", threads_[order.session].latest_turn}},
                    out);
      case Order::Kind::kDecide:
        out.frames.push_back(
            {{"id", At(order.approval, "/id")},
             {"result", {{"decision", order.consent == Consent::kAccept ? "accept" : "decline"}}}});
        out.answer.emplace();
        return;
      case Order::Kind::kRename:
        return call("thread/name/set", {{"threadId", order.session}, {"name", order.text}}, out);
      case Order::Kind::kLeave:
        return call("thread/unsubscribe", thread, out);
      case Order::Kind::kLoaded:
        return call("thread/loaded/list", Json::object(), out,
                    [](const Json& result, Translation& then) {
                      Answer& answer = then.answer.emplace();
                      for (const Json& id : At(result, "/data"))
                        answer.loaded.push_back(TextAt(id, ""));
                    });
    }
  }

 private:
  using Then = std::function<void(const Json& result, Translation& out)>;

  struct Call {
    std::string method;
    Then then;
  };

  struct ThreadState {
    std::string latest_turn;
    bool running = false;
    int follow_ups = 0;
  };

  void call(const std::string& method, const Json& params, Translation& out, Then then = {}) {
    out.frames.push_back({{"id", next_id_}, {"method", method}, {"params", params}});
    calls_[next_id_++] = {method, std::move(then)};
  }

  Then opened() {
    return [this](const Json& result, Translation& out) {
      const std::string id = TextAt(result, "/thread/id");
      for (const Json& turn : At(result, "/thread/turns")) {
        threads_[id].latest_turn = TextAt(turn, "/id");
        threads_[id].running = TextAt(turn, "/status") == "inProgress";
      }
      out.events.push_back({id, event::SessionOpened{}});
      out.answer = Answer{.session = id};
    };
  }

  void read_response(const Json& response, Translation& out) {
    const auto made = calls_.extract(At(response, "/id"));
    if (!made) return;
    out.own = true;
    if (!response.contains("result")) {
      out.answer = Answer{
          .refusal = fmt::format("{} failed: {}", made.mapped().method, Excerpt(Dump(response)))};
    } else if (made.mapped().then) {
      made.mapped().then(response.at("result"), out);
    } else {
      out.answer.emplace();
    }
  }

  void read_notification(const std::string& method, const std::string& thread, const Json& params,
                         Translation& out) {
    const auto tell = [&](AgentEvent::What what) {
      out.events.push_back({thread, std::move(what)});
    };
    const Json& item = At(params, "/item");
    if (method == "turn/started") {
      threads_[thread].latest_turn = TextAt(params, "/turn/id");
      threads_[thread].running = true;
      if (starting_.empty() || starting_ != threads_[thread].latest_turn) return;
      starting_.clear();
      out.answer.emplace();
    } else if (method == "turn/completed") {
      read_end(thread, At(params, "/turn"), out);
    } else if (method == "thread/closed") {
      tell(event::SessionUnloaded{});
    } else if (method == "item/completed" && TextAt(item, "/type") == "agentMessage") {
      tell(event::Reply{TextAt(item, "/text")});
    } else if (method == "item/started" && item.contains("status")) {
      tell(event::ToolStarted{TextAt(item, "/id"), TextAt(item, "/type")});
    } else if (method == "item/completed" && item.contains("status")) {
      tell(event::ToolEnded{TextAt(item, "/id"), ItemFailed(item)});
    }
  }

  void read_end(const std::string& thread, const Json& turn, Translation& out) {
    ThreadState& state = threads_[thread];
    const std::string status = TextAt(turn, "/status");
    event::TurnEnded ended{status == "completed", TextAt(turn, "/error/message")};
    if (ended.completed && state.follow_ups > 0) {
      --state.follow_ups;
      return;
    }
    if (!ended.completed && ended.error.empty()) ended.error = status;
    state.running = false;
    state.follow_ups = 0;
    out.events.push_back({thread, std::move(ended)});
  }

  const std::filesystem::path project_;
  int next_id_ = kFirstId;
  std::map<Json, Call> calls_;
  std::map<std::string, ThreadState> threads_;
  std::string starting_;  // The turn whose start the order in progress awaits.
};

}  // namespace

std::unique_ptr<Protocol> SpeakAppServer(const std::filesystem::path& project) {
  return std::make_unique<AppServer>(project);
}

}  // namespace qa::codex
