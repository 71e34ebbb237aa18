#include "provider/conversation.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/ranges.h>

#include "base/absence.h"
#include "base/mutants.h"
#include "dialect/content.h"

namespace qa::mock {
namespace {

// Roughly: the text is held as it came and as it was read, beside the headers.
std::size_t Footprint(const Request& request) { return 2 * request.body.size() + 2048; }

}  // namespace

Conversation& ScriptedConversation::then(Step step) {
  const std::scoped_lock lock(mutex_);
  steps_.push_back(std::move(step));
  return *this;
}

CheckedVector<Request> ScriptedConversation::requests() const {
  const std::scoped_lock lock(mutex_);
  if (std::cmp_less(requests_.size(), request_count())) {
    throw HarnessError(fmt::format(
        "the history of conversation {} is incomplete: its {} requests exceed the mock's limit of "
        "{} bytes of request bodies, and only the last {} are stored. Check the last request, or "
        "use a shorter conversation",
        Dump(name_), request_count(), history_bytes_ / 2, requests_.size()));
  }
  CheckedVector<Request> copies;
  copies.reserve(requests_.size());
  for (const auto& request : requests_) copies.push_back(*request);
  return copies;
}

Request ScriptedConversation::last_request() const {
  const std::scoped_lock lock(mutex_);
  if (!requests_.empty()) return *requests_.back();
  NoteAbsence(fmt::format("the conversation {} got no request", Dump(name_)));
  return {};
}

int ScriptedConversation::hangups() const {
  if (hangups_ == 0) return Mutates(kRequestsAreCut) ? 1 : 0;
  return Mutates(kRequestsStayOpen) ? 0 : hangups_.load();
}

CheckedVector<std::string> ScriptedConversation::tool_results() const {
  const std::scoped_lock lock(mutex_);
  if (results_dropped_) {
    throw HarnessError(fmt::format(
        "the history of conversation {} is incomplete: its tool results exceed the mock's limit of "
        "{} bytes. Check the last request, or use a shorter conversation",
        Dump(name_), history_bytes_));
  }
  if (requests_.empty())
    NoteAbsence(fmt::format("the conversation {} got no request", Dump(name_)));
  CheckedVector<std::string> texts;
  texts.reserve(results_.size());
  for (const Result& result : results_) texts.push_back(result.text);
  return texts;
}

std::size_t ScriptedConversation::step_count() const {
  const std::scoped_lock lock(mutex_);
  return steps_.size();
}

std::vector<std::string> ScriptedConversation::unused_steps() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> lines;
  for (std::size_t index = used_; index < steps_.size(); ++index) {
    const Step::Data& step = steps_[index].data();
    if (step.optional || step.repeated || step.until) continue;
    lines.push_back(fmt::format("conversation {} never used step {} of {} ({}); it got {} requests",
                                Dump(name_), index + 1, steps_.size(), Describe(step),
                                request_count()));
  }
  return lines;
}

void ScriptedConversation::record(std::shared_ptr<const Request> request) {
  const std::scoped_lock lock(mutex_);
  record_results(*request);
  request_bytes_ += Footprint(*request);
  requests_.push_back(std::move(request));
  while (request_bytes_ > history_bytes_ && requests_.size() > 1) {
    request_bytes_ -= Footprint(*requests_.front());
    requests_.pop_front();
  }
  ++request_count_;
}

// Each request repeats the earlier results. An id alone does not tell which those are: a call may
// have none, or that of an earlier one.
void ScriptedConversation::record_results(const Request& request) {
  if (history_bytes_ == 0) {
    results_dropped_ |= std::ranges::count(request.messages, Role::kTool, &Message::role) > 0;
    return;
  }
  std::map<std::string, std::size_t> seen_here;
  const std::size_t awaited = std::exchange(awaited_results_, 0);
  auto left =
      static_cast<std::size_t>(std::ranges::count(request.messages, Role::kTool, &Message::role));
  for (auto message = request.messages.begin(); message != request.messages.end(); ++message) {
    if (message->role != Role::kTool) continue;
    const bool unnamed = message->call_id.empty() || message->call_id.starts_with(kUnnamedCall);
    std::string key =
        unnamed ? fmt::format("#{}", std::hash<std::string>()(message->text)) : message->call_id;
    const bool answers_last_reply =
        left-- <= awaited &&
        std::find_if(message, request.messages.end(), [](const Message& later) {
          return later.role == Role::kAssistant;
        }) == request.messages.end();
    if (++seen_here[key] <= result_keys_.count(key) && !(unnamed && answers_last_reply)) continue;
    result_keys_.insert(key);
    result_bytes_ += results_.emplace_back(Result{std::move(key), message->text}).footprint();
  }
  for (; result_bytes_ > history_bytes_; results_.pop_front()) {
    results_dropped_ = true;
    result_bytes_ -= results_.front().footprint();
    result_keys_.erase(result_keys_.find(results_.front().key));
  }
}

// The script's own functions run with no lock held: they may read this conversation.
std::optional<Step::Data> ScriptedConversation::answer(const Request& request) {
  for (; const std::optional<Step> step = current_step(); use_current_step(/*again=*/false)) {
    std::optional<Step::Data> reply = reply_of(*step, request);
    if (!reply) continue;
    ++progress_.replies;
    awaited_results_ = reply->reply.calls.size();
    use_current_step(progress_.repeats || !progress_.talks.empty());
    return reply;
  }
  return std::nullopt;
}

std::optional<Step::Data> ScriptedConversation::reply_of(const Step& step, const Request& request) {
  const auto is_over = [&](const Step::Data& data) {
    if (!data.until) return false;
    if ((*data.until)(request)) return true;
    if (progress_.replies < data.most) return false;
    throw OffScript(
        Violation::Kind::kEndlessLoop,
        fmt::format("conversation {} answered {} requests with step {} ({}), and what it waits for "
                    "never came: {}",
                    Dump(name_), progress_.replies, used_, Describe(data),
                    fmt::join(data.until->misses(request), "; ")));
  };
  if (is_over(step.data())) return std::nullopt;
  if (std::optional<Step::Data> reply = Continue(progress_.talks, request)) return reply;
  if (progress_.replies > 0 && !progress_.repeats) return std::nullopt;
  std::optional<Step::Data> reply = Resolve(step, request, progress_.talks);
  if (!reply || (!step.data().until && is_over(*reply))) return std::nullopt;
  progress_.repeats = reply->repeated || reply->until;
  return reply;
}

std::optional<Step> ScriptedConversation::current_step() const {
  const std::scoped_lock lock(mutex_);
  return cursor_ < steps_.size() ? std::optional(steps_[cursor_]) : std::nullopt;
}

void ScriptedConversation::use_current_step(bool again) {
  const std::scoped_lock lock(mutex_);
  used_ = cursor_ + 1;
  if (again) return;
  ++cursor_;
  progress_ = {};
}

}  // namespace qa::mock
