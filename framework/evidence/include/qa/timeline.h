// Everything that happens in a scenario, on one clock, appended to timeline.jsonl as it happens so
// that a crash keeps it. Also the door to the other files of the evidence folder. Thread-safe.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "qa/mock/json.h"
#include "qa/mock/redactor.h"

namespace qa {

using Clock = std::chrono::steady_clock;

struct Event {
  std::string row;   // Who: "scenario", "model:<conversation>", "process:<name>", "client:<name>".
  std::string kind;  // What: "request", "spawn", "exit", "signal", "sent", "wait", "witness"...
  std::string summary;  // One line.
  Json detail;
  Clock::time_point at = Clock::now();
};

class Timeline {
 public:
  // The most that is stored of timeline.jsonl, and of each attached file. A cut is marked.
  static constexpr std::size_t kMaxTimelineBytes = std::size_t{64} << 20;
  static constexpr std::size_t kMaxFileBytes = std::size_t{8} << 20;

  // `folder` must exist. With QA_TRACE=1, events also go to stderr as they happen.
  explicit Timeline(std::filesystem::path folder);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  // These redact what they store and never throw; see write_error().
  void record(Event event);
  // Appends to the file `name` of the evidence folder. A line is stored once it is complete, so
  // that a secret split over two calls is still masked.
  void append_file(const std::string& name, std::string_view bytes);

  const std::filesystem::path& folder() const;
  Clock::time_point started_at() const;
  mock::Redactor& redactor();

  // The rest is internal.

  // Stores the unfinished last line of each file.
  void flush();

  // Shows each event to `watcher`, which may trim it, before it is redacted and stored. Calls come
  // on any thread, one at a time. There is one watcher; an empty function removes it.
  void watch(std::function<void(Event&)> watcher);

  // Whether a protocol client has received anything.
  bool client_was_answered() const;

  // Why evidence could not be written, such as a full disk; empty if all of it was.
  std::string write_error() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace qa
