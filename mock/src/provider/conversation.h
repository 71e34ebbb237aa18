#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <set>

#include "script/step.h"

namespace qa::mock {

class ScriptedConversation final : public Conversation {
 public:
  ScriptedConversation(std::string name, Matcher matcher, std::size_t history_bytes)
      : name_(std::move(name)), matcher_(std::move(matcher)), history_bytes_(history_bytes) {}

  Conversation& then(Step step) override;
  const std::string& name() const override { return name_; }
  CheckedVector<Request> requests() const override;
  int request_count() const override { return request_count_; }
  Request last_request() const override;
  CheckedVector<std::string> tool_results() const override;
  int hangups() const override;
  bool finished() const override { return unused_steps().empty(); }

  const Matcher& matcher() const { return matcher_; }
  std::size_t step_count() const;
  // Empty if all are used.
  std::optional<Step> current_step() const;
  // A line for each step that had to be used and was not.
  std::vector<std::string> unused_steps() const;

  // These four are for the provider's thread alone.
  void record(std::shared_ptr<const Request> request);
  // Moves the cursor. Empty if the script is exhausted; throws what a step throws.
  std::optional<Step::Data> answer(const Request& request);
  std::size_t steps_used() const { return used_; }
  void count_hangup() { ++hangups_; }

 private:
  struct Result {
    std::string key;
    std::string text;
    std::size_t footprint() const { return text.size() + 2 * key.size() + 256; }
  };

  // Empty if the step has no more to say.
  std::optional<Step::Data> reply_of(const Step& step, const Request& request);
  void use_current_step(bool again);
  void record_results(const Request& request);

  const std::string name_;
  const Matcher matcher_;
  const std::size_t history_bytes_;
  std::atomic<int> request_count_ = 0;
  std::atomic<int> hangups_ = 0;

  std::size_t awaited_results_ = 0;  // The calls of the last reply. For the provider's thread.
  // How far the current step has come. For the provider's thread alone.
  struct Progress {
    int replies = 0;
    bool repeats = false;
    std::vector<Talk> talks;
  } progress_;

  mutable std::mutex mutex_;
  std::vector<Step> steps_;
  std::size_t cursor_ = 0;
  std::size_t used_ = 0;  // Ahead of the cursor while a step answers again and again.
  std::deque<std::shared_ptr<const Request>> requests_;
  std::size_t request_bytes_ = 0;
  std::deque<Result> results_;
  std::multiset<std::string> result_keys_;
  std::size_t result_bytes_ = 0;
  bool results_dropped_ = false;
};

}  // namespace qa::mock
