#include "terminal/asciicast.h"

#include <fmt/core.h>

namespace qa {
namespace {

// Below the evidence's own limit, which would cut in the middle of a line.
constexpr std::size_t kLongestRecording = Timeline::kMaxFileBytes - 1024;

// No secret that the redactor finds has one of these inside a line.
bool Separates(char letter) { return letter == '\x1b' || letter == '\r' || letter == '\n'; }

}  // namespace

Asciicast::Asciicast(Timeline& timeline, std::string file, TerminalSize size,
                     Clock::time_point start)
    : timeline_(timeline), file_(std::move(file)), start_(start) {
  const Json header = {{"version", 2}, {"width", size.columns}, {"height", size.rows}};
  timeline_.append_file(file_, Dump(header) + '\n');
}

void Asciicast::output(std::string text) {
  if (text.empty() || stored_bytes_ > kLongestRecording) return;
  if (Separates(text.front())) flush();
  held_text_ += text;
  held_.push_back({Clock::now(), "o", std::move(text)});
  if (Separates(held_text_.back()) || held_text_.size() > kLongestRecording) flush();
}

void Asciicast::resize(TerminalSize size) {
  held_.push_back({Clock::now(), "r", fmt::format("{}x{}", size.columns, size.rows)});
}

void Asciicast::flush() {
  std::string masked = timeline_.redactor().text(held_text_);
  if (masked != held_text_) {
    const Clock::time_point last = held_.back().at;
    std::erase_if(held_, [](const Frame& frame) { return frame.code == "o"; });
    held_.push_back({last, "o", std::move(masked)});
  }
  for (const Frame& frame : held_) store(frame);
  held_.clear();
  held_text_.clear();
}

void Asciicast::store(const Frame& frame) {
  if (stored_bytes_ > kLongestRecording) return;
  const double seconds =
      static_cast<double>((frame.at - start_) / std::chrono::milliseconds(1)) / 1000;
  std::string line = Dump({seconds, frame.code, frame.data}) + '\n';
  stored_bytes_ += line.size();
  if (stored_bytes_ > kLongestRecording) line = Dump({seconds, "m", "cut: too long"}) + '\n';
  timeline_.append_file(file_, line);
}

}  // namespace qa
