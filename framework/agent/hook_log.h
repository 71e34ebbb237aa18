// The runs of one hook. Thread-safe.
#pragma once

#include <deque>
#include <mutex>

#include "agent/tap.h"
#include "qa/hook.h"

namespace qa {

class HookLog final : public Hook {
 public:
  HookLog(HookEvent event, std::vector<std::string> command, Waiter& waiter)
      : event_(event), command_(std::move(command)), waiter_(waiter) {}

  std::vector<HookRun> runs() const override;

  HookEvent event() const { return event_; }
  const std::vector<std::string>& command() const { return command_; }
  // Whether a run ended with no exit status, as it does when the agent kills it.
  bool was_killed() const;
  // Why its program could not be run; empty if it could.
  std::string obstacle() const;
  // Carries the streams of one run, and returns when that has ended.
  void watch(const std::shared_ptr<TappedLaunch>& launch, Background& background);

 private:
  void carry(TappedLaunch::Stream stream, const char* kind, std::string& kept,
             const Background& background);

  const HookEvent event_;
  const std::vector<std::string> command_;
  Waiter& waiter_;
  mutable std::mutex mutex_;
  std::deque<HookRun> runs_;
  std::string obstacle_;
  bool was_killed_ = false;
};

}  // namespace qa
