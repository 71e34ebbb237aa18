// Routing, and the queue of updates with its one long poll.
#include "qa/mock/telegram.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "base/text.h"
#include "chat/telegram_call.h"

namespace qa::mock {

class TelegramFace::Service {
 public:
  Service(ChatBus& bus, TelegramOptions options)
      : bus_(bus),
        options_(std::move(options)),
        server_({.socket = options_.make_socket ? options_.make_socket() : -1,
                 .address = "127.0.0.1",
                 .port = options_.port,
                 .max_body_bytes = kLargestBody},
                std::bind_front(&Service::handle, this)),
        listening_(
            bus.listen([this](const ChatEvent&) { server_.post([this] { answer_poll(); }); })) {
    server_.start();
  }
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service() {
    listening_.reset();
    server_.stop();
    poll_.reset();
  }

  std::string url() const { return "http://" + server_.authority(); }
  int polls() const { return polls_; }

  void redeliver(int message_id) {
    const std::vector<ChatEvent> events = bus_.events();
    const auto posted = std::ranges::find(events, message_id,
                                          [](const ChatEvent& event) { return event.message.id; });
    if (posted == events.end() || posted->actor == ChatBus::kBot)
      throw InputError("no update brought the message " + std::to_string(message_id));
    server_.post([this, index = static_cast<std::size_t>(posted - events.begin())] {
      again_.insert(index);
      answer_poll();
    });
  }

  void drop_updates() {
    server_.post([this, count = std::ssize(bus_.events())] {
      confirmed_ = std::max<std::int64_t>(confirmed_, count);
      again_.clear();
    });
  }

 private:
  static constexpr std::size_t kLargestBody = std::size_t{1} << 20;

  static void Refuse(Exchange& exchange, const telegram::Error& error) {
    exchange.send(
        {.status = error.status},
        Dump({{"ok", false}, {"error_code", error.status}, {"description", error.description}}));
  }
  static void Answer(Exchange& exchange, const Json& result) {
    exchange.send({}, Dump({{"ok", true}, {"result", result}}));
  }

  void handle(const HttpRequest& request, const std::shared_ptr<Exchange>& exchange) {
    const std::string path = request.target.substr(0, request.target.find('?'));
    const std::string method = path.substr(path.rfind('/') + 1);
    const std::string lower = LowerCase(method);
    Json parameters;
    try {
      if (request.refusal != 0) throw telegram::Error{request.refusal, request.reason};
      if (!path.starts_with("/bot")) throw telegram::Error{404, "Not Found"};
      if (path != "/bot" + options_.token + "/" + method)
        throw telegram::Error{401, "Unauthorized"};
      parameters = telegram::ParametersOf(request);
      if (lower == "getupdates") {
        begin_poll(parameters, exchange);
      } else {
        Answer(*exchange, telegram::Perform(bus_, looks_, lower, parameters));
      }
    } catch (const telegram::Error& error) {
      Refuse(*exchange, error);
    } catch (const std::exception& error) {
      Refuse(*exchange, {400, std::string("Bad Request: ") + error.what()});
    }
    if (options_.on_call) options_.on_call(method, parameters);
  }

  void begin_poll(const Json& parameters, const std::shared_ptr<Exchange>& exchange) {
    const std::int64_t offset = telegram::Integer(parameters, "offset");
    const std::int64_t limit = telegram::Integer(parameters, "limit");
    const std::chrono::seconds timeout(
        std::clamp<std::int64_t>(telegram::Integer(parameters, "timeout"), 0, 50));
    if (const Json kinds = telegram::Nested(parameters, "allowed_updates"); kinds.is_array())
      allowed_ = kinds.get<std::set<std::string>>();
    take_events();
    const std::int64_t confirmed = offset < 0 ? std::ssize(updates_) + offset : offset - 1;
    confirmed_ = std::clamp<std::int64_t>(confirmed, confirmed_, std::ssize(updates_));
    limit_ = limit < 1 || limit > 100 ? 100 : limit;
    if (poll_) Refuse(*poll_, {409, "Conflict: terminated by other getUpdates request"});
    poll_ = exchange;
    exchange->suspend([this] { poll_.reset(); });
    server_.post_after(timeout, [this, number = ++polls_] {
      if (number == polls_) answer_poll(/*even_if_empty=*/true);
    });
    answer_poll();
  }

  // An event's update is numbered as the event is, from 1.
  void take_events() {
    for (const ChatEvent& event : bus_.events(updates_.size())) {
      std::map<std::string, std::string>& reactions = reactions_[event.message.id];
      updates_.push_back(telegram::Update(bus_, event, reactions[event.actor]));
      reactions = event.message.reactions;
    }
  }

  bool is_wanted(const Json& update) const {
    if (update.is_null()) return false;
    const std::string& kind = update.begin().key();
    return allowed_.empty() ? kind != "message_reaction" : allowed_.contains(kind);
  }

  void answer_poll(bool even_if_empty = false) {
    if (!poll_) return;
    take_events();
    Json due = Json::array();
    for (std::size_t index = 0; index < updates_.size() && due.size() < limit_; ++index) {
      const bool pending = again_.erase(index) > 0 || std::cmp_greater_equal(index, confirmed_);
      if (!pending || !is_wanted(updates_[index])) continue;
      due.push_back(updates_[index]);
      due.back()["update_id"] = index + 1;
    }
    if (even_if_empty || !due.empty()) Answer(*std::exchange(poll_, nullptr), due);
  }

  ChatBus& bus_;
  const TelegramOptions options_;
  std::atomic<int> polls_ = 0;
  // These are for the server's thread alone.
  telegram::Looks looks_;
  std::vector<Json> updates_;
  std::map<int, std::map<std::string, std::string>> reactions_;
  std::set<std::size_t> again_;
  std::set<std::string> allowed_;
  std::int64_t confirmed_ = 0;
  std::size_t limit_ = 0;
  std::shared_ptr<Exchange> poll_;

  HttpServer server_;
  std::shared_ptr<void> listening_;
};

TelegramFace::TelegramFace(ChatBus& bus, TelegramOptions options)
    : service_(std::make_unique<Service>(bus, std::move(options))) {}
TelegramFace::~TelegramFace() = default;
std::string TelegramFace::url() const { return service_->url(); }
int TelegramFace::polls() const { return service_->polls(); }
void TelegramFace::redeliver(int message_id) { service_->redeliver(message_id); }
void TelegramFace::drop_updates() { service_->drop_updates(); }

}  // namespace qa::mock
