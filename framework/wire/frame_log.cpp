#include "wire/frame_log.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"

namespace qa {
namespace {

// Counted for each frame besides its text, so that a flood of tiny ones reaches the limit too.
constexpr std::size_t kFrameOverheadBytes = 128;
constexpr std::size_t kFramesDescribed = 3;
constexpr std::size_t kSummaryBytes = 200;

}  // namespace

Json ParseFrame(std::string_view text) {
  // ParseJson alone would forgive comments, which no peer may send.
  if (!IsStrictJson(text)) return text;
  try {
    return ParseJson(text, "frame");
  } catch (const InputError&) {
    return text;
  }
}

FrameLog::FrameLog(Waiter& waiter, ClientOptions options)
    : waiter_(waiter), options_(std::move(options)) {}

bool FrameLog::receive(std::string_view text) {
  Json frame = ParseFrame(text);
  const std::scoped_lock in_order(receiving_);
  std::unique_lock lock(mutex_);
  if (!why_closed_.empty()) return false;
  bytes_ += text.size() + kFrameOverheadBytes;
  if (bytes_ > options_.max_total_bytes) {
    lock.unlock();
    overflow(fmt::format("it received more than max_total_bytes ({})", options_.max_total_bytes));
    return false;
  }
  record("received", text, frame);
  const Json& kept = frames_.emplace_back(std::move(frame));
  lock.unlock();
  if (listener_) listener_(text, kept);
  waiter_.notify();
  return true;
}

void FrameLog::listen(std::function<void(std::string_view, const Json&)> listener) {
  const std::scoped_lock in_order(receiving_);
  listener_ = std::move(listener);
  if (!listener_) return;
  for (const Json& frame : frames_)
    listener_(frame.is_string() ? frame.get<std::string>() : Dump(frame), frame);
}

void FrameLog::note_sent(std::string_view text) { record("sent", text, ParseFrame(text)); }

void FrameLog::close(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (!why_closed_.empty()) return;
  why_closed_ = reason;
  record("closed", reason, {});
  waiter_.notify();
}

void FrameLog::reject_long_frame() {
  overflow(fmt::format("a frame is longer than max_frame_bytes ({})", options_.max_frame_bytes));
}

void FrameLog::overflow(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (!why_closed_.empty()) return;
  overflowed_ = true;
  why_closed_ = reason;
  record("closed", reason, {});
  waiter_.notify();
}

void FrameLog::check_whole() const {
  const std::scoped_lock lock(mutex_);
  if (overflowed_)
    throw HarnessError(fmt::format("client {} lost frames: {}", options_.name, why_closed_));
}

const Json* FrameLog::at(std::size_t index) const {
  check_whole();
  const std::scoped_lock lock(mutex_);
  return index < frames_.size() ? &frames_[index] : nullptr;
}

std::string FrameLog::why_closed() const {
  const std::scoped_lock lock(mutex_);
  return why_closed_;
}

std::string FrameLog::describe() const {
  const std::scoped_lock lock(mutex_);
  std::string text = fmt::format("client {} received {} frames", options_.name, frames_.size());
  const std::size_t shown = std::min(frames_.size(), kFramesDescribed);
  if (shown > 0) text += ", ending with:";
  for (std::size_t i = frames_.size() - shown; i < frames_.size(); ++i) {
    text += "\n  " + masked_excerpt(Dump(frames_[i]));
  }
  return text;
}

void FrameLog::record(const char* kind, std::string_view text, const Json& detail) const {
  std::string summary = masked_excerpt(text);
  std::ranges::replace(summary, '\n', ' ');
  waiter_.timeline().record({"client:" + options_.name, kind, std::move(summary), detail});
}

// Masks first: half of a secret would no longer be recognised.
std::string FrameLog::masked_excerpt(std::string_view text) const {
  return Excerpt(waiter_.timeline().redactor().text(std::string(text)), kSummaryBytes);
}

}  // namespace qa
