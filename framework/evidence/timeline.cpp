#include "qa/timeline.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include <fmt/core.h>

#include "base/files.h"
#include "base/printable.h"
#include "base/repeats.h"
#include "base/settings.h"

namespace qa {
namespace {

// An endless line is stored in pieces of this size.
constexpr std::size_t kLongestPendingLine = std::size_t{1} << 20;
// So much of it is held back each time, since a secret may have arrived only in part.
constexpr std::size_t kHeldBack = std::size_t{64} << 10;
constexpr const char* kTimelineFile = "timeline.jsonl";

struct StoredFile {
  Descriptor descriptor;
  std::string pending;
  std::size_t size = 0;
  bool cut = false;
};

}  // namespace

struct Timeline::State {
  const std::filesystem::path folder;
  const Clock::time_point started_at = Clock::now();
  const bool trace = SwitchIsOn("QA_TRACE");
  mock::Redactor redactor;
  std::mutex mutex;
  std::map<std::string, StoredFile> files;
  RepeatRemover repeats;
  std::string write_error;
  std::function<void(Event&)> watcher;
  std::atomic<bool> client_was_answered = false;

  double milliseconds(Clock::time_point at) const {
    return static_cast<double>((at - started_at) / std::chrono::microseconds(1)) / 1000;
  }

  Json redacted(Event event) const {
    return redactor.json({{"t_ms", milliseconds(event.at)},
                          {"row", std::move(event.row)},
                          {"kind", std::move(event.kind)},
                          {"summary", std::move(event.summary)},
                          {"detail", std::move(event.detail)}});
  }

  std::string line(Event event) const { return Dump(redacted(std::move(event))) + '\n'; }

  void store(const std::string& name, std::string_view bytes) {
    StoredFile& file = files[name];
    const std::filesystem::path path = folder / name;
    if (!file.descriptor) {
      std::error_code reported_by_open;
      std::filesystem::create_directories(path.parent_path(), reported_by_open);
      file.descriptor =
          Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    }
    file.size += bytes.size();
    if ((!file.descriptor || !WriteAll(file.descriptor.get(), bytes)) && write_error.empty()) {
      write_error =
          fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno));
    }
  }

  void store_pending(const std::string& name, std::size_t length) {
    StoredFile& file = files[name];
    const std::string text = redactor.text(file.pending.substr(0, length));
    file.pending.erase(0, length);
    const std::size_t room = kMaxFileBytes - file.size;
    store(name, std::string_view(text).substr(0, room));
    if (text.size() <= room) return;
    file.cut = true;
    file.pending.clear();
    const std::string notice = fmt::format("{} was cut at {} bytes", name, kMaxFileBytes);
    store(name, fmt::format("\n[{}]\n", notice));
    store(kTimelineFile, line({"scenario", "cut", notice}));
  }
};

Timeline::Timeline(std::filesystem::path folder) : state_(new State{std::move(folder)}) {}

Timeline::~Timeline() { flush(); }

void Timeline::watch(std::function<void(Event&)> watcher) {
  const std::scoped_lock lock(state_->mutex);
  state_->watcher = std::move(watcher);
}

void Timeline::record(Event event) {
  if (const std::scoped_lock lock(state_->mutex); state_->watcher) state_->watcher(event);
  if (event.row.starts_with("client:") && event.kind == "received")
    state_->client_was_answered = true;
  if (state_->trace) {
    fmt::print(stderr, "{}\n",
               ForConsole(state_->redactor.text(
                   fmt::format("[{:9.1f} ms] {} {}: {}", state_->milliseconds(event.at), event.row,
                               event.kind, event.summary))));
  }
  Json stored = state_->redacted(std::move(event));
  const std::scoped_lock lock(state_->mutex);
  StoredFile& file = state_->files[kTimelineFile];
  if (file.cut) return;
  state_->repeats.shorten(stored);
  std::string line = Dump(stored) + '\n';
  file.cut = file.size + line.size() > kMaxTimelineBytes;
  if (file.cut) {
    line = state_->line(
        {"scenario", "cut", fmt::format("the timeline was cut at {} bytes", file.size)});
  }
  state_->store(kTimelineFile, line);
}

void Timeline::append_file(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock(state_->mutex);
  StoredFile& file = state_->files[name];
  if (file.cut) return;
  file.pending += bytes;
  if (const std::size_t newline = bytes.rfind('\n'); newline != std::string_view::npos) {
    state_->store_pending(name, file.pending.size() - (bytes.size() - newline - 1));
  }
  if (file.pending.size() <= kLongestPendingLine) return;
  file.pending = state_->redactor.text(std::move(file.pending));
  state_->store_pending(name, file.pending.size() - std::min(file.pending.size(), kHeldBack));
}

void Timeline::flush() {
  const std::scoped_lock lock(state_->mutex);
  for (auto& [name, file] : state_->files) {
    if (!file.pending.empty()) state_->store_pending(name, file.pending.size());
  }
}

std::string Timeline::write_error() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->write_error;
}

bool Timeline::client_was_answered() const { return state_->client_was_answered; }
const std::filesystem::path& Timeline::folder() const { return state_->folder; }
Clock::time_point Timeline::started_at() const { return state_->started_at; }
mock::Redactor& Timeline::redactor() { return state_->redactor; }

}  // namespace qa
