// A process has one session open at a time, so an order for another one switches to it first.
#include <functional>
#include <map>

#include <fmt/core.h>

#include "drivers/pi/pi.h"

namespace qa::pi {
namespace {

bool IsDialog(const Json& frame) {
  const std::string method = TextAt(frame, "/method");
  return TextAt(frame, "/type") == "extension_ui_request" &&
         (method == "select" || method == "confirm");
}

// Of a list of choices, the first accepts and the last declines.
Json Decision(const Order& order) {
  Json decision = {{"type", "extension_ui_response"}, {"id", At(order.approval, "/id")}};
  const Json& options = At(order.approval, "/options");
  if (options.empty()) {
    decision["confirmed"] = order.consent == Consent::kAccept;
  } else {
    decision["value"] = order.consent == Consent::kAccept ? options.front() : options.back();
  }
  return decision;
}

History HistoryOf(const Json& messages, bool busy) {
  History history{.busy = busy};
  for (const Json& message : messages) {
    const std::string role = TextAt(message, "/role");
    const std::string text = JoinedText(At(message, "/content"));
    if (role == "user") history.prompts.push_back(text);
    if (role == "assistant" && !text.empty()) history.replies.push_back(text);
  }
  return history;
}

class Rpc : public Protocol {
 public:
  explicit Rpc(const Json& options) : events_(options) {}

  void receive(const Frame& frame, Translation& out) override {
    if (TextAt(frame.json, "/type") == "response") return read_response(frame.json, out);
    out.about = events_.session();
    if (IsDialog(frame.json))
      out.events.push_back({events_.session(), event::ApprovalAsked{frame.json}});
    events_.receive(frame, out);
  }

  void order(const Order& order, Translation& out) override {
    if (!order.transcript.empty()) files_[order.session] = order.transcript;
    if (order.session.empty() || order.session == events_.session()) return carry_out(order, out);
    if (!files_.contains(order.session)) {
      out.answer = Answer{.refusal = "no transcript holds the session " + order.session};
      return;
    }
    switch_with({{"type", "switch_session"}, {"sessionPath", files_.at(order.session)}}, out,
                [this, order](const Json&, Translation& then) {
                  if (events_.session() == order.session) return carry_out(order, then);
                  then.answer =
                      Answer{.refusal = fmt::format("asked for the session {}, the agent opened {}",
                                                    order.session, events_.session())};
                });
  }

 private:
  using Then = std::function<void(const Json& data, Translation& out)>;

  void carry_out(const Order& order, Translation& out) {
    const Then name_session = [this](const Json&, Translation& then) {
      then.answer = Answer{.session = events_.session()};
    };
    switch (order.kind) {
      case Order::Kind::kHandshake:
        // There is no greeting; an answer shows that it is ready.
        return call({{"type", "get_state"}}, out);
      case Order::Kind::kStart:
        if (events_.session().empty()) return note_session(out, name_session);
        return switch_with({{"type", "new_session"}}, out, name_session);
      case Order::Kind::kFork:
        return switch_with({{"type", "clone"}}, out, name_session);
      case Order::Kind::kSend:
        return call({{"type", "prompt"}, {"message", order.text}}, out);
      case Order::Kind::kSteer:
        return call({{"type", "steer"}, {"message", order.text}}, out);
      case Order::Kind::kFollowUp:
        return call({{"type", "follow_up"}, {"message", order.text}}, out);
      case Order::Kind::kInterrupt:
        return call({{"type", "abort"}}, out);
      case Order::Kind::kRead:
        return read_history(out);
      case Order::Kind::kDecide:
        out.frames.push_back(Decision(order));
        [[fallthrough]];
      default:
        out.answer.emplace();
    }
  }

  void read_history(Translation& out) {
    call({{"type", "get_state"}}, out, [this](const Json& state, Translation& next) {
      call({{"type", "get_messages"}}, next,
           [busy = At(state, "/isStreaming") == true](const Json& data, Translation& last) {
             last.answer = Answer{.history = HistoryOf(At(data, "/messages"), busy)};
           });
    });
  }

  void note_session(Translation& out, const Then& then) {
    call({{"type", "get_state"}}, out, [this, then](const Json& state, Translation& next) {
      events_.open(TextAt(state, "/sessionId"), next);
      files_[events_.session()] = TextAt(state, "/sessionFile");
      then(state, next);
    });
  }

  void switch_with(const Json& command, Translation& out, const Then& then) {
    call({{"type", "get_state"}}, out, [this, command, then](const Json& state, Translation& next) {
      if (At(state, "/isStreaming") == true) {
        next.answer = Answer{
            .misuse = "this agent runs one conversation at a time; open a connection for each"};
        return;
      }
      call(command, next,
           [this, then](const Json&, Translation& last) { note_session(last, then); });
    });
  }

  void call(Json command, Translation& out, Then then = {}) {
    const std::string id = fmt::format("{}-{}", TextAt(command, "/type"), ++sent_);
    command["id"] = id;
    calls_[id] = std::move(then);
    out.frames.push_back(std::move(command));
  }

  void read_response(const Json& response, Translation& out) {
    const auto made = calls_.extract(TextAt(response, "/id"));
    if (!made) return;
    out.own = true;
    if (At(response, "/success") != true) {
      out.answer = Answer{.refusal = fmt::format("{} failed: {}", TextAt(response, "/command"),
                                                 Excerpt(Dump(response)))};
    } else if (made.mapped()) {
      made.mapped()(At(response, "/data"), out);
    } else {
      out.answer.emplace();
    }
  }

  Events events_;
  int sent_ = 0;
  std::map<std::string, Then> calls_;
  std::map<std::string, std::string> files_;  // Of each session.
};

}  // namespace

std::unique_ptr<Protocol> SpeakRpc(const Json& options) { return std::make_unique<Rpc>(options); }

}  // namespace qa::pi
