#include "agent/hook_log.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <ostream>

#include "base/text.h"
#include "process/channel.h"

namespace qa {

std::string ToString(HookEvent event) {
  constexpr std::array kNames = {"session_start", "prompt", "before_tool", "after_tool",
                                 "turn_end"};
  return kNames.at(static_cast<std::size_t>(event));
}

void to_json(Json& json, const HookRun& run) {
  json = {{"input", run.input},
          {"out", run.out},
          {"err", run.err},
          {"exit", run.exit ? Json(*run.exit) : Json()}};
}

void PrintTo(const HookRun& run, std::ostream* out) { *out << Dump(run); }

std::vector<HookRun> HookLog::runs() const {
  const std::scoped_lock lock(mutex_);
  return {runs_.begin(), runs_.end()};
}

std::string HookLog::obstacle() const {
  const std::scoped_lock lock(mutex_);
  return obstacle_;
}

bool HookLog::was_killed() const {
  const std::scoped_lock lock(mutex_);
  return was_killed_;
}

// What was written is kept also if its reader has gone.
void HookLog::carry(TappedLaunch::Stream stream, const char* kind, std::string& kept,
                    const Background& background) {
  background.read_all(stream.from.get(), [&](std::string_view bytes) {
    {
      const std::scoped_lock lock(mutex_);
      if (kept.size() > Timeline::kMaxFileBytes) throw HarnessError("a hook wrote more than 8 MiB");
      kept += bytes;
    }
    Timeline& timeline = waiter_.timeline();
    const std::string text = timeline.redactor().text(std::string(Trimmed(bytes)));
    timeline.record(
        {"hook:" + ToString(event_), kind, Excerpt(text.substr(0, text.find('\n')), 200), text});
    waiter_.notify();
    if (stream.to && !background.write(stream.to.get(), bytes)) stream.to = {};
    return true;
  });
}

void HookLog::watch(const std::shared_ptr<TappedLaunch>& launch, Background& background) {
  std::unique_lock lock(mutex_);
  HookRun& run = runs_.emplace_back();
  lock.unlock();
  const std::string row = "hook:" + ToString(event_);
  waiter_.timeline().record({row, "start", "the agent runs it", {{"pid", launch->pid}}});
  // The agent must not see the output end before the run is on record.
  const Descriptor held_open(fcntl(launch->out.to.get(), F_DUPFD_CLOEXEC, 0));
  background.start([&, launch] { carry(std::move(launch->in), "sent", run.input, background); });
  background.start([&, launch] { carry(std::move(launch->out), "received", run.out, background); });
  background.start([&, launch] { carry(std::move(launch->err), "stderr", run.err, background); });
  while (background.await_readable(launch->reports.get())) {
    const std::optional<KeeperMessage> report = ReceiveMessage(launch->reports.get());
    lock.lock();
    if (!report) {
      was_killed_ = was_killed_ || !run.exit;
      return;
    }
    if (report->has("error")) obstacle_ = report->get("error");
    if (report->has("status")) {
      const int status = std::stoi(report->get("status"));
      run.exit = WIFEXITED(status) ? Exit{WEXITSTATUS(status)} : Exit{0, WTERMSIG(status)};
      waiter_.timeline().record({row, "exit", run.exit->describe()});
    }
    lock.unlock();
    waiter_.notify();
  }
}

}  // namespace qa
