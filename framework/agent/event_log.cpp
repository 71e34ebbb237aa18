#include "agent/event_log.h"

#include <algorithm>
#include <utility>

#include "base/mutants.h"

namespace qa {
namespace {

void AddToReport(const AgentEvent& happened, TurnReport& report) {
  if (report.session.empty()) report.session = happened.session;
  if (const auto* reply = std::get_if<event::Reply>(&happened.what)) {
    report.answer = report.replies.emplace_back(reply->text);
  } else if (const auto* ended = std::get_if<event::TurnEnded>(&happened.what)) {
    report.completed = ended->completed;
    report.error = ended->error;
    if (!ended->answer.empty()) report.answer = ended->answer;
  }
}

TurnReport Mutated(TurnReport report) {
  const bool had_replies = !report.replies.empty();
  Mistreat("messages", report.replies);
  if (had_replies && report.replies.empty()) report.answer.clear();
  if (!report.error.empty() && Mutates("the user is not told of errors")) report.error.clear();
  if (report.completed && Mutates("turns that succeed are reported as failed"))
    report.completed = false;
  return report;
}

void HideFailure(AgentEvent& happened) {
  auto* turn = std::get_if<event::TurnEnded>(&happened.what);
  if (turn != nullptr && !turn->completed && Mutates(kFailuresAreHidden)) turn->completed = true;
  auto* tool = std::get_if<event::ToolEnded>(&happened.what);
  if (tool != nullptr && tool->failed && Mutates(kFailuresAreHidden)) tool->failed = false;
}

}  // namespace

// The command is accepted behind the scenario's back, which is asked once it has run.
void EventLog::ask_too_late(Translation& out) {
  for (AgentEvent& happened : std::exchange(out.events, {})) {
    const auto* asked = std::get_if<event::ApprovalAsked>(&happened.what);
    if (asked != nullptr && MutatesPastAGuard("commands run before they are approved")) {
      protocol_->order({.kind = Order::Kind::kDecide,
                        .session = happened.session,
                        .approval = asked->request,
                        .consent = Consent::kAccept},
                       out);
      out.answer.reset();
      withheld_.push_back(std::move(happened));
      continue;
    }
    if (std::holds_alternative<event::ToolEnded>(happened.what))
      std::ranges::copy(std::exchange(withheld_, {}), std::back_inserter(out.events));
    out.events.push_back(std::move(happened));
  }
}

template <typename Translate>
std::vector<Json> EventLog::translate(const Translate& step) {
  Translation out;
  try {
    if (fault_.empty()) step(out);
    if (MutationIsOn()) ask_too_late(out);
  } catch (const std::exception& error) {
    fault_ = std::string("the target's driver threw: ") + error.what();
  }
  const std::size_t frame = frames_ - 1;
  for (AgentEvent& happened : out.events) {
    HideFailure(happened);
    if (std::holds_alternative<event::TurnEnded>(happened.what)) busy_.erase(happened.session);
    entries_.push_back({std::move(happened), frame});
  }
  if (breach_.empty()) breach_ = std::move(out.breach);
  if (out.answer) answer_ = std::move(out.answer);
  if (!out.about.empty()) about_.emplace(std::move(out.about), frame);
  if (out.own) used_.push_back(frame);
  return std::move(out.frames);
}

std::vector<Json> EventLog::receive(const Frame& frame) {
  const std::scoped_lock lock(mutex_);
  ++frames_;
  return translate([&](Translation& out) { protocol_->receive(frame, out); });
}

std::vector<Json> EventLog::order(const Order& order) {
  const std::scoped_lock lock(mutex_);
  answer_.reset();
  if (order.kind == Order::Kind::kSend) busy_.insert(order.session);
  return translate([&](Translation& out) { protocol_->order(order, out); });
}

void EventLog::end(const Exit& exit, std::string_view standard_error) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(ended_, true)) return;
  translate([&](Translation& out) { protocol_->end(exit, standard_error, out); });
}

void EventLog::break_off(std::string cause) {
  const std::scoped_lock lock(mutex_);
  if (fault_.empty()) fault_ = std::move(cause);
}

std::unique_lock<std::mutex> EventLog::lock_for_reading() const {
  std::unique_lock lock(mutex_);
  if (!fault_.empty()) throw HarnessError(fault_);
  return lock;
}

std::optional<Answer> EventLog::answer() const {
  const auto lock = lock_for_reading();
  return answer_;
}

TurnReport EventLog::report() const {
  const auto lock = lock_for_reading();
  TurnReport report;
  for (const Entry& entry : entries_) AddToReport(entry.event, report);
  return Mutated(std::move(report));
}

template <typename Kind>
EventLog::Entry* EventLog::take(std::optional<std::string_view> session) {
  for (Entry& entry : entries_) {
    if (entry.taken || (session && entry.event.session != session) ||
        !std::holds_alternative<Kind>(entry.event.what))
      continue;
    entry.taken = true;
    used_.push_back(entry.frame);
    return &entry;
  }
  return nullptr;
}

std::optional<TurnReport> EventLog::take_turn(const std::string& session) {
  const auto lock = lock_for_reading();
  const Entry* last = take<event::TurnEnded>(session);
  if (last == nullptr) return std::nullopt;
  TurnReport report;
  for (const Entry* entry = entries_.data(); entry <= last; ++entry) {
    if (entry->event.session != session) continue;
    AddToReport(entry->event, report);
    if (entry != last && std::holds_alternative<event::TurnEnded>(entry->event.what)) report = {};
  }
  return Mutated(std::move(report));
}

std::optional<Json> EventLog::take_approval(const std::string& session) {
  return take_request(session);
}

std::optional<Json> EventLog::take_any_approval() { return take_request(std::nullopt); }

std::optional<Json> EventLog::take_request(std::optional<std::string_view> session) {
  const auto lock = lock_for_reading();
  const Entry* entry = take<event::ApprovalAsked>(session);
  if (entry == nullptr) return std::nullopt;
  return std::make_optional<Json>(std::get<event::ApprovalAsked>(entry->event.what).request);
}

bool EventLog::take_unload(const std::string& session) {
  const auto lock = lock_for_reading();
  return take<event::SessionUnloaded>(session) != nullptr;
}

bool EventLog::busy(const std::string& session) const {
  const auto lock = lock_for_reading();
  return busy_.contains(session);
}

bool EventLog::has_ended_turn(const std::string& session) const {
  const auto lock = lock_for_reading();
  return !busy_.contains(session) && std::ranges::any_of(entries_, [&](const Entry& entry) {
    return !entry.taken && entry.event.session == session &&
           std::holds_alternative<event::TurnEnded>(entry.event.what);
  });
}

std::string EventLog::last_reply(const std::string& session) const {
  const auto lock = lock_for_reading();
  TurnReport report;
  for (const Entry& entry : entries_) {
    if (entry.event.session == session) AddToReport(entry.event, report);
  }
  return report.replies.empty() ? "" : report.replies.back();
}

std::string EventLog::first_breach() const {
  const std::scoped_lock lock(mutex_);
  return breach_;
}

std::string EventLog::fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_;
}

bool EventLog::ran_a_tool() const {
  const auto lock = lock_for_reading();
  return std::ranges::any_of(entries_, [](const Entry& entry) {
    const auto* ended = std::get_if<event::ToolEnded>(&entry.event.what);
    return ended != nullptr && !ended->failed;
  });
}

std::optional<bool> EventLog::failed(const std::string& call_id) const {
  const auto lock = lock_for_reading();
  for (const Entry& entry : entries_) {
    const auto* ended = std::get_if<event::ToolEnded>(&entry.event.what);
    if (ended != nullptr && ended->id == call_id) return ended->failed;
  }
  return std::nullopt;
}

std::vector<std::size_t> EventLog::frames_about(const std::string& session) const {
  const auto lock = lock_for_reading();
  std::vector<std::size_t> frames;
  for (auto [next, last] = about_.equal_range(session); next != last; ++next)
    frames.push_back(next->second);
  return frames;
}

std::vector<std::size_t> EventLog::used_frames() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(used_, {});
}

}  // namespace qa
