// What an agent has reported on one run or connection. Thread-safe. It needs no process, so a
// driver is tested by giving it recorded frames.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "qa/protocol.h"

namespace qa {

class EventLog {
 public:
  explicit EventLog(std::unique_ptr<Protocol> protocol) : protocol_(std::move(protocol)) {}

  // These return the frames to send. Frames are numbered from 0 as they are received.
  std::vector<Json> receive(const Frame& frame);
  std::vector<Json> order(const Order& order);
  // Only the first call counts.
  void end(const Exit& exit, std::string_view standard_error);
  // From now on, reading throws HarnessError with this cause.
  void break_off(std::string cause);

  // That of the last order, once it has come.
  std::optional<Answer> answer() const;
  // Of all events: for a run that has one conversation.
  TurnReport report() const;
  // Each of these gives the earliest of its kind that has not been taken.
  std::optional<TurnReport> take_turn(const std::string& session);
  std::optional<Json> take_approval(const std::string& session);
  std::optional<Json> take_any_approval();
  bool take_unload(const std::string& session);

  // A turn was sent, and has not ended.
  bool busy(const std::string& session) const;
  // A turn has ended and has not been taken, and no other is running.
  bool has_ended_turn(const std::string& session) const;
  std::string last_reply(const std::string& session) const;
  std::string first_breach() const;
  // Why frames are no longer read; empty while they are.
  std::string fault() const;
  // Whether it has reported a call that succeeded.
  bool ran_a_tool() const;
  // Nothing if the agent has not reported that call's end.
  std::optional<bool> failed(const std::string& call_id) const;
  std::vector<std::size_t> frames_about(const std::string& session) const;
  // The frames that the protocol or a take_*() has used up since the last call.
  std::vector<std::size_t> used_frames();

 private:
  struct Entry {
    AgentEvent event;
    std::size_t frame = 0;
    bool taken = false;
  };

  template <typename Translate>
  std::vector<Json> translate(const Translate& step);
  void ask_too_late(Translation& out);
  template <typename Kind>
  Entry* take(std::optional<std::string_view> session);
  std::optional<Json> take_request(std::optional<std::string_view> session);
  std::unique_lock<std::mutex> lock_for_reading() const;

  const std::unique_ptr<Protocol> protocol_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  std::vector<AgentEvent> withheld_;  // By a mutant.
  std::size_t frames_ = 0;
  std::multimap<std::string, std::size_t> about_;
  std::vector<std::size_t> used_;
  std::optional<Answer> answer_;
  std::set<std::string> busy_;
  bool ended_ = false;
  std::string breach_;
  std::string fault_;
};

}  // namespace qa
