#include "cli/control.h"

#include <fmt/core.h>

#include "base/pattern.h"
#include "dialect/fields.h"

namespace qa::mock {
namespace {

constexpr std::size_t kKeptBytes = std::size_t{8} << 20;
constexpr std::chrono::seconds kLongestWatch{30};

// Near enough to bound the memory, and far cheaper than printing it.
std::size_t Footprint(const Json& value) {
  constexpr std::size_t kNode = 120;
  if (value.is_string()) return kNode + value.get_ref<const std::string&>().size();
  std::size_t bytes = kNode;
  if (!value.is_structured()) return bytes;
  for (const Json& member : value) bytes += Footprint(member);
  return bytes;
}

Json GateState(const Gate& gate) {
  return {{"held", gate.held()}, {"arrivals", gate.arrivals()}, {"abandoned", gate.abandoned()}};
}

void SendError(Exchange& exchange, int status, const std::string& message) {
  exchange.send({.status = status}, Dump(ChatCodec().error(status, "qa-mock: " + message)));
}

}  // namespace

Control::Control(const std::string& journal_file) {
  if (journal_file.empty()) return;
  file_.open(journal_file, std::ios::app);
  if (file_) return;
  throw InputError(
      fmt::format("cannot write {}: {}", journal_file, std::generic_category().message(errno)));
}

void Control::attach(Provider& provider) {
  provider_ = &provider;
  EngineOf(provider).journal().keep_bodies_as_text();
  EngineOf(provider).control_with(std::bind_front(&Control::handle, this));
}

std::string Control::open_chat(TelegramOptions options) {
  return chat_.emplace(EngineOf(*provider_).server(), std::move(options)).telegram_url();
}

void Control::add(JournalEntry entry) {
  if (file_.is_open()) file_ << Dump(line(entry, forgotten_ + kept_.size())) << std::endl;
  if (entry.kind == "held") answer_watches();
  const std::size_t bytes = sizeof(Kept) + entry.summary.size() + Footprint(entry.detail);
  kept_.push_back({std::move(entry), bytes});
  for (kept_bytes_ += bytes; kept_bytes_ > kKeptBytes && kept_.size() > 1; ++forgotten_) {
    kept_bytes_ -= kept_.front().bytes;
    kept_.pop_front();
  }
}

void Control::handle(const HttpRequest& request, const std::shared_ptr<Exchange>& exchange) {
  static const Pattern kJournal(R"(GET journal(?:/(\d{1,18}))?)");
  static const Pattern kGate(
      R"(GET gates/([\w.-]+)(?:/held/(\d{1,9}))?|POST gates/([\w.-]+)/open)");
  if (request.target.starts_with(kChatPrefix)) {
    if (chat_) return chat_->handle(request, exchange);
    return SendError(*exchange, 404, "there is no chat; start qa-mock with --chat");
  }
  const std::string asked =
      request.method + " " + Excerpt(request.target.substr(kControlPrefix.size()));
  if (asked == "GET status") return exchange->send({}, Dump(status()));
  if (const std::optional<Match> from = kJournal.match(asked)) {
    return exchange->send({}, Dump(journal(from->has(1) ? std::stoull(from->text(1)) : 0)));
  }
  const std::optional<Match> parts = kGate.match(asked);
  if (!parts) {
    return SendError(*exchange, 404,
                     "below /_qa/ there are: GET status, GET journal, GET journal/FROM, GET "
                     "gates/NAME, GET gates/NAME/held/COUNT and POST gates/NAME/open");
  }
  const std::string name = parts->text(1) + parts->text(3);
  Gate* gate = EngineOf(*provider_).find_gate(name);
  if (gate == nullptr) return SendError(*exchange, 404, "the script has no gate " + Dump(name));
  if (parts->has(3)) gate->open();
  watch(*gate, parts->has(2) ? std::stoi(parts->text(2)) : 0, exchange);
}

void Control::watch(const Gate& gate, int replies, const std::shared_ptr<Exchange>& exchange) {
  if (gate.held() >= replies) return exchange->send({}, Dump(GateState(gate)));
  const std::weak_ptr weak =
      watches_.emplace_back(std::make_shared<Watch>(Watch{&gate, replies, exchange}));
  exchange->suspend([this, weak] { watches_.remove(weak.lock()); });
  EngineOf(*provider_).server().post_after(kLongestWatch, [this, weak] {
    const auto expired = weak.lock();
    if (!expired) return;
    watches_.remove(expired);
    expired->exchange->send({.status = 408}, Dump(GateState(*expired->gate)));
  });
}

void Control::answer_watches() {
  watches_.remove_if([](const std::shared_ptr<Watch>& one) {
    if (one->gate->held() < one->replies) return false;
    one->exchange->send({}, Dump(GateState(*one->gate)));
    return true;
  });
}

Json Control::journal(std::size_t from) const {
  Json entries = Json::array();
  const std::size_t next = forgotten_ + kept_.size();
  for (std::size_t number = std::max(from, forgotten_); number < next; ++number) {
    entries.push_back(line(kept_[number - forgotten_].entry, number));
  }
  return {
      {"schema", 1}, {"entries", std::move(entries)}, {"forgotten", forgotten_}, {"next", next}};
}

Json Control::status() const {
  const auto messages = [&](const std::vector<Violation>& violations) {
    Json all = Json::array();
    for (const Violation& violation : violations) all.push_back(redactor_.text(violation.message));
    return all;
  };
  return {{"requests", provider_->request_count()},
          {"violations", messages(provider_->violations())},
          {"unused_steps", messages(provider_->unused_steps())}};
}

Json Control::line(const JournalEntry& entry, std::size_t number) const {
  Json detail = entry.detail;
  if (entry.kind == "request") detail["body"] = ParseBody(StringField(entry.detail, "body")).json;
  return redactor_.json(
      {{"number", number},
       {"at_ms", std::chrono::duration<double, std::milli>(entry.at - started_at_).count()},
       {"conversation", entry.conversation},
       {"kind", entry.kind},
       {"summary", entry.summary},
       {"detail", std::move(detail)}});
}

}  // namespace qa::mock
